"""A scene in two editions, which differ in substance at five places."""

import ncm
from tests.support import ENGLISH

SPEECHES = [
    ("Mir. Who keepes the gate to night?", "Miranda. Who keeps the gate tonight?"),
    ("Por. 'Tis I, my Lady, and the dogge.", "Gatekeeper. It is I, my lady, and the dog."),
    ("Mir. I am afraid the Queene is on the road.", "Miranda. I’m afraid the duchess is on the road."),
    ("Por. She sleepes i'th barne at Padua.", "Gatekeeper. She sleeps i’ th’ barn at Mantua."),
    ("Mir. Then bring the Lanterne, and the heauy key", "Miranda. Then bring the lantern, and the heavy key of iron."),
    ("Por. Let vs not wake the Queene so soone.", "Gatekeeper. Let’s not wake the queen so soon."),
    ("Mir. The queene has neuer slept so long.", "Miranda. The queen has never slept so long."),
    ("Por. Her horse is lame, and she is olde.", "Gatekeeper. Her horse is lame, and she is old."),
    ("Mir. Name the keeper of the key: Antonio.", "Miranda. Name the keeper of the key: Gatekeeper."),
    ("Por. I fear that I shall do't at dawn.", "Gatekeeper. I fear that I shall do not at dawn."),
    ("Mir. Then we will waite for morning here.", "Then we will wait for morning here."),
]


def test_speech_prefixes_and_contractions_are_no_changes_and_a_name_is_one_for_a_name(tmp_path):
    for at, name in enumerate(("folio", "modern")):
        (tmp_path / f"{name}.txt").write_text("\n\n".join(speech[at] for speech in SPEECHES), encoding="utf-8")
    changes = ncm.audit(
        ncm.mine([tmp_path / "folio.txt", tmp_path / "modern.txt"], tmp_path / "run", ENGLISH)
    ).changes()
    assert sorted(changes["target"]) == ["Gatekeeper", "Mantua", "do not", "duchess", "of iron"]
    assert changes.set_index("target")["kind"][["Mantua", "duchess"]].tolist() == ["name", "rewording"]


def test_words_that_only_cross_into_the_next_line_are_no_change(tmp_path):
    pairs = [
        ("The river rose at night and took the mill, and then", "The river rose at night and took the mill,"),
        ("the miller left the valley with his daughters", "and then the miller left the valley with his daughters"),
        ("They never saw the orchard or the bridge again", "They never saw the orchard or the bridge"),
        ("Their house stood empty through the winter", "So their house stood empty through the winter"),
    ]
    changes = ncm.audit(ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH)).changes()
    assert sorted(changes["source"] + changes["target"]) == ["So", "again"]
