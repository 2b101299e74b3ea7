import pytest

from ncm.readers.metadata import period_of


@pytest.mark.parametrize(
    ("date", "years"),
    {
        "1611": (1611, 1611),
        "01/02/1850": (1850, 1850),
        "1896-97": (1896, 1897),
        "c. 1260–1265": (1260, 1265),
        "1699/00": (1699, 1700),
        "12 Feb. 1609/10": (1609, 1610),
        "1699/700": (1699, 1700),
        "15/03/44 BC": (-44, -44),
        "c. 1,200 BC": (-1200, -1200),
        "1619/0": (1619, 1620),
        "c. 1260-65": (1260, 1265),
        "1850/03": (1850, 1850),
        "15 March 44 BC": (-44, -44),
        "100-44 B.C.": (-100, -44),
        "63 BCE to 14 CE": (-63, 14),
        "15. März 44 v. Chr.": (-44, -44),
        "24 August AD 79": (79, 79),
    }.items(),
)
def test_the_years_of_a_date(date, years):
    assert tuple(day // 10_000 for day in period_of(date)) == years


def test_only_an_iso_date_has_its_day_and_some_have_no_year():
    assert period_of("1611-05-02T10:00") == (16110502, 16110502)
    assert (period_of("NULL"), period_of("0")) == (None, None)
