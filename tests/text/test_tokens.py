import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncm.text.tokens import tokenize
from ncm.text.vocabulary import Tokenizer
from tests.support import cases, token_spans


def tokens_of(text, tokenizer):
    return [text[start:end] for start, end in token_spans(text, tokenizer)]


@pytest.mark.parametrize("case", cases("tokens"))
def test_tokens(case):
    assert tokens_of(case["text"], Tokenizer(lacunae=tuple(case.get("lacunae", ())))) == case["tokens"]


@given(st.text())
def test_tokens_leave_out_only_white_space(text):
    assert "".join(tokens_of(text, Tokenizer())) == "".join(text.split())


@given(st.text())
def test_tokenized_text_is_split_at_spaces(text):
    assert tokens_of(text, Tokenizer(at_spaces=True)) == text.split()


@given(st.lists(st.text("ab .[]-'\n", max_size=8), min_size=1))
def test_a_text_is_split_alike_whatever_stands_beside_it(texts):
    tokenizer = Tokenizer(lacunae=("[.]", "..", "a b"))
    tokens, forms, gaps = tokenize(texts, tokenizer)
    for text, start, end in zip(texts, tokens.offsets, tokens.offsets[1:], strict=False):
        assert [forms[form] for form in tokens.forms[start : end - 1]] == tokens_of(text, tokenizer)
        assert "".join(gaps[tokens.gaps[at]] + forms[tokens.forms[at]] for at in range(start, end)) == text


def test_a_lacuna_never_spans_two_texts():
    assert tokenize(["lost.", "..and found"], Tokenizer(lacunae=("..",))).forms == [
        "lost",
        ".",
        "",
        "..",
        "and",
        "found",
    ]
