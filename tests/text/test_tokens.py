from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ncm
from ncm.text.tokenizer import Tokenizer, WordRules
from ncm.text.tokens import tokenize
from tests.support import cases, token_spans


def tokens_of(text, tokenizer):
    return [text[start:end] for start, end in token_spans(text, tokenizer)]


@pytest.mark.parametrize("case", cases("tokens"))
def test_tokens(case):
    settings = ncm.Settings(lang=case.get("lang"), lacunae=case.get("lacunae", ()))
    assert tokens_of(case["text"], settings.tokenizer(())) == case["tokens"]


@given(st.text() | st.text("aδא天地 \n-¬[]()'\"\u0301"))
def test_tokens_leave_out_only_white_space(text):
    tokens = tokens_of(text, replace(ncm.Settings().tokenizer(()), unspaced_words={"天地": 1.0}))
    assert "".join("".join(tokens).split()) == "".join(text.split())
    assert all(token and token == token.strip() for token in tokens)


@given(st.text())
def test_tokenized_text_is_split_at_spaces(text):
    assert tokens_of(text, Tokenizer(at_spaces=True)) == text.split()


@given(st.lists(st.text("ab天 .[]-'\n", max_size=8), min_size=1))
def test_a_text_is_split_alike_whatever_stands_beside_it(texts):
    tokenizer = Tokenizer(lacunae=("[.]", "..", "a b"), rules=WordRules(("(?<=b)'",)), unspaced_words={"天天": 1.0})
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
