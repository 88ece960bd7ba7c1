import io

import pytest

from inspector.analysis import decoding
from inspector.analysis.decoding import parse_ids, read_ids
from inspector.core.errors import InspectorError

LOG = "llama_model_loader: - kv  12: tokenizer.ggml.token_type arr[i32,32000] = [2, 3, 3, 6, ...\n"


@pytest.mark.parametrize(
    "text",
    [
        "[1, 15043, 29871]",
        "1 15043 29871",
        "\ufeff1\r\n\r\n15043\r\n29871\r\n",
        "1;15043;29871;",
        "1\t15043\xa029871",
        '["1", "15043", "29871"]',
        "[\n  1,\n  15043,\n  29871\n]",
        "[[1], [15043], [29871]]",
        "(1, 15043, 29871,)",
        "[1.0, 15043., 29871.0]",
        "ids = [1, 15043, 29871]",
        "Token IDs\n\n1\n15043\n29871",
        "Input IDs: 1, 15043, 29871",
        "Out[3]: [1, 15043, 29871]",
        ">>> tok.encode('Hello 42')\n[1, 15043, 29871]\n>>> ",
        "```json\n[1, 15043, 29871]\n```",
        "tensor([[    1, 15043,\n  29871]], device='cuda:0')",
        "array([    1, 15043, 29871], dtype=int32)",
        "[np.int64(1), np.int64(15043), np.int64(29871)]",
        "<tf.Tensor: shape=(1, 3), dtype=int32, numpy=array([[1, 15043, 29871]], dtype=int32)>",
        "{'attention_mask': [1, 1, 1], 'input_ids': [1, 15043, 29871], 'token_type_ids': [0]}",
        "{'input_ids': tensor([[1, 15043, 29871]]), 'attention_mask': tensor([[1, 1, 1]])}",
        '{"tokens": ["<s>", "Hello", "]"], "ids": [1, 15043, 29871]}',
        '{"count": 3, "max_model_len": 4096, "tokens": [1, 15043, 29871]}',
        '{"tokens":[{"id":1,"piece":"<s>"},{"id":15043,"piece":[7,8]},{"id":29871,"piece":" "}]}',
        'Run 7\n\nPiece;ID;Start\n<s>;1;0\n\n";";15043;0\nx;29871;5\n',
        "| piece | id |\n|---|---:|\n| a | 1 |\n| b | 15043 |\n| c | 29871 |",
        f"{LOG}[1, 15043, 29871]\nTotal number of tokens: 3\n",
        f"{LOG}     1 -> '<s>'\n 15043 -> '\n'\n 29871 -> ' 7'\nTotal number of tokens: 3\n",
    ],
)
def test_ids_as_people_paste_them(text):
    assert parse_ids(text) == [1, 15043, 29871]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tensor([1, 2, ..., 9])", "shortened"),
        ("[[1, 2], [3, 4]]", "2 lists"),
        ("[1, 2]\n[3, 4]\n", "2 lists"),
        ("{'input_ids': [[1, 2], [3, 4]]}", "2 lists"),
        ('{"input_ids": [1, 2]}\n{"input_ids": [3, 4]}', "2 lists"),
        ("tokenizer,id\ngpt2,1\nt5,2\n", "2 lists"),
        ("[-100, 5]", "label"),
        ("[-1]", "'-1' is not"),
        ("1.5", "'1.5' is not"),
        ("15.043", "'15.043' is not"),
        ("15,043", "leading zeros"),
        ("15,496\n995\n1,234\n", "thousands"),
        ("[4294967296]", "that large"),
        ("9" * 5000, "that large"),
        ("hello world", "'hello' is not"),
        ("1 two 3", "'two' is not"),
        ("[1, 2, 3", "not closed"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_cause(text, cause):
    with pytest.raises(InspectorError, match=cause):
        parse_ids(text)


def test_a_file_may_hold_parts_of_characters_or_be_utf16():
    assert read_ids(io.BytesIO(b"  2571 -> '\xf0\x9f'\n   219 -> '\x8d'\n"), "f") == [2571, 219]
    assert read_ids(io.BytesIO("[1, 2]\r\n".encode("utf-16")), "f") == [1, 2]


def test_the_limit_is_named_with_the_file(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_PASTED_BYTES", 2**20)
    with pytest.raises(InspectorError, match=r"ids\.txt: the list is over the limit of 1 MB"):
        read_ids(io.BytesIO(b"1 " * 2**20), "ids.txt")
