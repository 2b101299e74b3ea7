import openpyxl
import pytest

import ncm

GENESIS = [["id", "text"], ["Gen.1.1", "one"]]


def read(tmp_path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    [version] = ncm.read_versions(tmp_path / "a.xlsx")
    return [(passage.id, passage.text) for passage in version.passages]


def test_sheets_with_one_header_are_one_table(tmp_path):
    exodus = [["Text"], [], ["ID", "Text"], ["Exod.1.1", "two"]]
    passages = read(tmp_path, about=[["My edition"]], Gen=GENESIS, Exod=exodus)
    assert passages == [("Gen.1.1", "one"), ("Exod.1.1", "two")]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (
            [GENESIS[0], *GENESIS[1:] * 4],
            "line 2 of sheet 'B': duplicate id 'Gen.1.1', first used in line 2 of sheet 'A'",
        ),
        ([["text", "id"], ["two", "Exod.1.1"]], "'A' and 'B' do not have the same header"),
        ([[f"Exod.1.{verse}", "two"] for verse in range(1, 40)], "'A' and 'B' do not have the same header"),
    ],
)
def test_sheets_that_make_no_table_are_named(tmp_path, second, message):
    with pytest.raises(ncm.NcmError, match=message):
        read(tmp_path, A=GENESIS, B=second)
