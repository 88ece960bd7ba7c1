"""Rebuild resources/tokenizers/ from each maker's own release, checking every hash.

Run it in the project's environment: python packaging/vendor_tokenizers.py
"""

import base64
import hashlib
import json
import lzma
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from huggingface_hub import hf_hub_download

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
WHISPER = "openai-whisper==20250625"
QWEN = "qwen-agent==0.0.34"
MISTRAL = "mistral-common==1.13.1"
SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"


def package_files(requirement: str, *endings: str) -> list[bytes]:
    """The files with these name endings from a package's wheel or source archive."""
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder]
        subprocess.run([*pip, requirement], check=True)
        (archive,) = Path(folder).iterdir()
        if archive.suffix == ".whl":
            with zipfile.ZipFile(archive) as wheel:
                files = {name: wheel.read(name) for name in wheel.namelist()}
        else:
            with tarfile.open(archive) as source:
                files = {m.name: f.read() for m in source if (f := source.extractfile(m))}
    return [next(data for name, data in files.items() if name.endswith(end)) for end in endings]


def hub_file(repository: str, name: str) -> bytes:
    return Path(hf_hub_download(repository, name)).read_bytes()


def with_space_runs(gpt2: bytes) -> bytes:
    """p50k_base is GPT-2 plus runs of 2 to 25 spaces, from rank 50257."""
    runs = (b"%s %d\n" % (base64.b64encode(b" " * n), 50255 + n) for n in range(2, 26))
    return gpt2 + b"".join(runs)


def collect() -> dict[str, bytes]:
    (gpt2,) = package_files(WHISPER, "assets/gpt2.tiktoken")
    (qwen,) = package_files(QWEN, "utils/qwen.tiktoken")
    tekken, mistral = package_files(MISTRAL, "tekken_240718.json", "240323.model.v3")
    return {
        "gpt2": gpt2,
        "p50k_base": with_space_runs(gpt2),
        "qwen2": qwen,
        "mistral-tekken": tekken,
        "mistral-v3": mistral,
        "t5": hub_file("google-t5/t5-small", "spiece.model"),
        "smollm2": hub_file(SMOLLM2, "tokenizer.json"),
        "xlm-roberta": hub_file("FacebookAI/xlm-roberta-base", "tokenizer.json"),
        "bert-uncased": hub_file("google-bert/bert-base-uncased", "tokenizer.json"),
    }


def main() -> None:
    catalogue = json.loads((RESOURCES / "catalogue.json").read_text(encoding="utf-8"))
    entries = {entry["name"]: entry for entry in catalogue["tokenizers"]}
    for name, data in collect().items():
        digest = hashlib.sha256(data).hexdigest()
        if digest != entries[name]["sha256"]:
            sys.exit(f"{name}: its SHA-256 is {digest}, which is not the catalogue's")
        target = RESOURCES / "tokenizers" / name / f"{entries[name]['file']}.xz"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(lzma.compress(data, preset=9))
    config = "tokenizer_config.json"
    (RESOURCES / "tokenizers" / "smollm2" / config).write_bytes(hub_file(SMOLLM2, config))


if __name__ == "__main__":
    main()
