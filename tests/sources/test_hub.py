"""The hub: a loopback stand-in for its answers, and the real models that can be reached."""

import json

import pytest
from huggingface_hub import constants, hf_hub_download

from inspector.core.errors import NeedsDownloadError, TokenizerError
from inspector.core.spec import TokenizerSpec
from inspector.sources import catalogue, hub_cache, hub_names, resolve
from inspector.sources.hub_names import HubName
from tests.sources.samples import ids, load, word_level
from tests.support import bundled_file, hub_file

MODEL = {
    "tokenizer.json": word_level({"?": 0, "hello": 1}),
    "tokenizer_config.json": json.dumps({"auto_map": {"AutoTokenizer": ["code.T"]}}).encode(),
    "chat_template.jinja": b"{{ messages }}",
    "model.safetensors": b"weights",
    "model.gguf": b"weights",
    "code.py": b"raise SystemExit",
}


def fetched(name, progress=None):
    resolve.fetch(TokenizerSpec(name), progress)
    return load(name)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("acme/tiny-1.5", HubName("acme/tiny-1.5")),
        (" acme/tiny/ ", HubName("acme/tiny")),
        ("acme/tiny@refs/pr/3", HubName("acme/tiny", "refs/pr/3")),
        ("https://huggingface.co/acme/tiny?library=true#use", HubName("acme/tiny")),
        ("hf.co/acme/tiny/tree/main", HubName("acme/tiny")),
        ("hf://acme/tiny@v2", HubName("acme/tiny", "v2")),
        ("https://huggingface.co/gpt2/tree/main", HubName("gpt2")),
        ("https://huggingface.co/a/b/tree/refs%2Fpr%2F3/sub", HubName("a/b", "refs/pr/3", "sub")),
        ("https://huggingface.co/a/b/blob/v2/spiece.model", HubName("a/b", "v2", "spiece.model")),
    ],
)
def test_names(text, name):
    assert hub_names.parse(text) == name == hub_names.parse(str(name))


@pytest.mark.parametrize(
    "text",
    [
        *["gpt3", "./a/b", "/a/b", "a/b/c", "model/tokenizer.json", "work/typo", "a/b@../../x"],
        *["https://example.org/a/b", "https://huggingface.co/datasets/a/b", "hf.co/a/b/tree/x/.."],
    ],
)
def test_what_is_not_sent_to_the_hub(text, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path)
    assert hub_names.parse(text) is None


def test_only_tokenizer_files_are_downloaded_and_only_on_request(hub):
    hub.publish("acme/tiny", MODEL)
    with pytest.raises(NeedsDownloadError):
        load("acme/tiny")
    assert hub.requests == []
    reports = []
    tokenizer = fetched("acme/tiny", reports.append)
    assert ids(tokenizer, "hello you") == [1, 0]
    assert (tokenizer.info.label, tokenizer.info.chat.template) == ("tiny", "{{ messages }}")
    assert hub.downloaded() == {"tokenizer.json", "tokenizer_config.json", "chat_template.jinja"}
    total = sum(len(MODEL[name]) for name in hub.downloaded())
    assert reports == sorted(reports) and reports[-1] == (total, total)
    hub.requests.clear()
    assert ids(fetched("https://huggingface.co/acme/tiny"), "hello") == [1]
    assert hub.requests == [] and hub_cache.cached_models() == [HubName("acme/tiny")]


def test_revisions_folders_and_files(hub):
    hub.publish("acme/tiny", {**MODEL, "spiece.model": bundled_file("t5")})
    hub.publish("acme/tiny", {"text/tokenizer.json": word_level({"?": 0, "hello": 7})}, "v2")
    with pytest.raises(TokenizerError, match=r"try hf\.co/acme/tiny/tree/v2/text"):
        fetched("acme/tiny@v2")
    assert ids(fetched("hf.co/acme/tiny/tree/v2/text"), "hello") == [7]
    assert fetched("hf.co/acme/tiny/blob/main/spiece.model").info.size == 32000
    assert ids(fetched("acme/tiny"), "hello") == [1]


def test_a_cancelled_download_does_not_look_whole(hub):
    hub.publish("acme/tiny", MODEL)

    def cancel(_):
        if "tokenizer.json" in hub.downloaded():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetched("acme/tiny", cancel)
    assert not hub_cache.is_ready(HubName("acme/tiny"))
    assert ids(fetched("acme/tiny"), "hello") == [1]


def test_a_partly_cached_model_is_completed(hub, monkeypatch):
    hub.publish("acme/tiny", MODEL)
    hf_hub_download("acme/tiny", "tokenizer.json", endpoint=hub.url)
    with monkeypatch.context() as offline:
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        assert "no tokenizer_config.json" in fetched("acme/tiny").info.notes[0]
    assert fetched("acme/tiny").info.chat


def test_a_gated_model_needs_the_users_token(hub, monkeypatch):
    repository = catalogue.find("llama2").repository
    hub.publish(repository, MODEL)
    hub.gated.add(repository)
    with pytest.raises(TokenizerError, match=f"gated. Ask for access at .*{repository}"):
        fetched("llama2")
    monkeypatch.setenv("HF_TOKEN", hub.TOKEN)
    assert fetched("llama2").info.label == "Llama 2"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("acme/absent", "no such file, folder or model on the hub"),
        ("acme/weights@v9", "no revision v9"),
        ("acme/weights", "inside GGUF weights"),
        ("hf.co/acme/weights/blob/main/model.gguf", "inside GGUF weights"),
        ("acme/pictures", "has no tokenizer file"),
    ],
)
def test_each_failure_has_its_message(hub, cli, name, cause):
    hub.publish("acme/weights", {"model.gguf": b"weights"})
    hub.publish("acme/pictures", {"config.json": b"{}"})
    outcome = cli("encode", "-t", name, "--text", "a")
    assert outcome.status == 2 and cause in outcome.err and outcome.err.count("\n") == 1
    assert not hub.downloaded()


def test_offline_mode_is_respected(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(TokenizerError, match="offline mode is on"):
        fetched("acme/tiny")
    assert hub.requests == []


def test_without_a_connection(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(TokenizerError, match="the hub cannot be reached"):
        fetched("acme/tiny")


@pytest.mark.parametrize("name", ["roberta", "bert-multilingual", "whisper"])
def test_catalogue_entries_on_the_real_hub(name):
    import tokenizers

    entry, text = catalogue.find(name), "Grüße aus Köln, 你好 🍓 1234"
    library = tokenizers.Tokenizer.from_file(str(hub_file(entry.repository, "tokenizer.json")))
    tokenizer = fetched(name)
    info = tokenizer.info
    assert [*info.prefix_ids, *ids(tokenizer, text), *info.suffix_ids] == library.encode(text).ids
    assert (info.algorithm, info.size, info.notes) == (entry.algorithm, entry.size, ())
