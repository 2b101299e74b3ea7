import pytest

import ncm
from tests.readers.support import VERSION_CASES, texts, write_files

SAMPLES = {
    "cp1254": "Yaşlı kadın ışığı söndürdü, çocuğun başını okşadı ve ağır adımlarla odadan çıktı.",
    "cp1252": "Die alte Frau löschte das Licht und ging müde aus dem Zimmer. Draußen hörte sie die Kinder, "
    "die über die Straße liefen, und sie wünschte sich, daß der Frühling in diesem Jahr früher käme.",
    "mac-roman": "Le maître était déjà près de la fenêtre, où il lisait à côté de sa mère. Les élèves sont entrés "
    "après lui, et la première leçon de la journée a commencé dans le silence général.",
    "cp1251": "Старая женщина погасила свет и медленно вышла из комнаты.",
    "cp1250": "Stará žena zhasla světlo a pomalu odešla z pokoje. Venku slyšela děti, které běžely přes ulici, "
    "a přála si, aby letos přišlo jaro dřív než v předchozím roce.",
}
DOUBTFUL = "id\ttext\n1\tone\n2\tcælum\n"


def read(path, encoding=None):
    return texts(*ncm.read_versions(path, ncm.Settings(encoding=encoding)))


@pytest.mark.parametrize("case", VERSION_CASES)
def test_other_encodings_and_line_ends_read_the_same(case, tmp_path):
    def versions(*saved_as, named=None):
        path = write_files(case, tmp_path / "text", *saved_as)[0]
        return ncm.read_versions(path, ncm.Settings(**case.get("settings", {}), encoding=named))

    clean = versions()
    assert versions("utf-8-sig", "\r\n") == versions("utf-16", "\r") == versions("utf-16-be", "\n") == clean
    assert versions("gb18030", "\r\n", named="gb18030") == clean


@pytest.mark.parametrize("encoding", SAMPLES)
def test_an_older_encoding_is_told_from_the_text(encoding, tmp_path):
    (tmp_path / "a.txt").write_text(SAMPLES[encoding], encoding)
    assert read(tmp_path / "a.txt") == {"L1": SAMPLES[encoding]}


def test_a_doubtful_file_is_refused_until_its_encoding_is_named(tmp_path):
    (tmp_path / "a.tsv").write_text(DOUBTFUL, "cp1252")
    with pytest.raises(ncm.NcmError, match=r"a.tsv, line 3: .* --encoding"):
        read(tmp_path / "a.tsv")
    assert read(tmp_path / "a.tsv", "cp1252")["2"] == "cælum"
    with pytest.raises(ncm.NcmError, match=r"line 3: not valid UTF-8"):
        read(tmp_path / "a.tsv", "utf-8")
    with pytest.raises(ncm.NcmError, match="'rot13' is no encoding"):
        read(tmp_path / "a.tsv", "rot13")


@pytest.mark.parametrize("text", SAMPLES.values())
def test_one_damaged_byte_does_not_make_utf8_another_encoding(text, tmp_path):
    (tmp_path / "a.txt").write_bytes(f"{text}\n".encode() * 2 + b"N\xe4 a\n" + text.encode())
    with pytest.raises(ncm.NcmError, match=r"a.txt, line 3: not valid UTF-8"):
        read(tmp_path / "a.txt")


def test_every_command_takes_the_encoding_and_leaves_unicode_alone(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.tsv").write_text(DOUBTFUL, "cp1252")
    (tmp_path / "new.tsv").write_text(DOUBTFUL.replace("æ", "œ"), "utf-8")
    (tmp_path / "marks.csv").write_text("source,target,verdict\ncælum,cœlum,accepted\n", "cp1252")
    (tmp_path / "pairs.tsv").write_text("source\ttarget\ncælum\tcœlum\n", "cp1252")
    for line, shown in {
        "mine old.tsv new.tsv --lang la -o run": "cælum → cœlum",
        "review run marks.csv": "1 accepted",
        "normalize run old.tsv": "2\tc",
        "align --pairs pairs.tsv --lang la": "0-0",
        "evaluate normalization run pairs.tsv": "all\t1",
    }.items():
        assert "--encoding" in command(*line.split()).err, line
        assert shown in command(*line.split(), "--encoding", "cp1252").out, line


def test_a_page_that_declares_latin1_is_read_as_a_browser_reads_it(tmp_path):
    (tmp_path / "a.html").write_text('<meta charset="iso-8859-1"><p>“Yes” — it’s', "cp1252")
    assert read(tmp_path / "a.html") == {"P1": "“Yes” — it’s"}
