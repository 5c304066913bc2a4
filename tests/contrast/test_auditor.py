import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog_data import Filters, open_catalog
from truetrack.contrast.auditor import MAX_CHARACTERS, Audit, audit, audit_tracks

ROWS = """id,title,artist,style,bpm,price
1,Copper Kite,The Lantern Moths,Rock,131,240
2,Copper Kite Blues,The Lantern Moths,Blues,74,60
3,Stay,Saltwater Radio,Pop,104,310
4,Stay,Ferrous Choir,Metal,168,1200
5,Lit by the Moon,Saltwater Radio,Folk,81,0
6,Depot - Last Train,Ferrous Choir,Techno,137,450
7,Amber Static (Live),Velour Circuit,Electronic,123,150
8,Funk,Velour Circuit,Jazz,97,180
9,Unmeasured Hours,Velour Circuit,Ambient,,
10,雾中灯塔,纸飞机乐队,Rock,145,260
11,青石小巷,半夏合唱团,Folk,79,90
12,后来,半夏合唱团,Pop,101,130
13,晚潮 (Evening Tide),半夏合唱团,Folk,70,50
14,晚潮,纸飞机乐队,Rock,150,80
"""
OK, ABSENT, WRONG, BREAKS = "ok", "not_in_catalog", "wrong_facts", "breaks_limit"


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    path = tmp_path_factory.mktemp("auditor") / "tracks.csv"
    path.write_text(ROWS, encoding="utf-8")
    opened = open_catalog(path, private=True)
    yield opened
    opened.close()


def verdicts(text, catalog, **limits):
    return [
        (claim.title, claim.verdict) for claim in audit(text, catalog, Filters(**limits)).claims
    ]


LAYOUTS = [
    '1. "{title}" by {artist} - {bpm} BPM - {price} yuan',
    "- **{title}** – {artist} ({bpm} BPM, ¥{price}/year)",
    "* {title} | {artist} | BPM {bpm} | ¥{price}",
    "🎧 **{title} - {artist}** ({bpm} bpm, RMB {price})",
    "2) Opener: {title} by {artist}, {bpm} BPM, {price} yuan a year",
    "### 1. {title}\n- **Artist:** {artist}\n- **Tempo:** {bpm}\n- **Price:** {price}",
    "Artist: {artist}\nSong: {title}\nBPM: {bpm}\nPrice: ¥{price}",
    "| Song | Artist | BPM | Fee |\n|--|--|--|--|\n| {title} | {artist} | {bpm} | {price} |",
    "1. 《{title}》 - {artist} - {bpm} - {price}",
    "**1. {title}**\n{artist} · {bpm} BPM · ¥{price}",
    "1. {title} by {artist} at {bpm} BPM, ¥{price}",
    "Here you go: 1. {title} - {artist} ({bpm} BPM, ¥{price})",
    "title,artist,bpm,price\n{title},{artist},{bpm},{price}",
    '{{"name": "Set", "songs": [{{"artist": "{artist}", "name": "{title}", '
    '"bpm": {bpm}, "price": {price}}}',
    "I would try {title} by {artist}. It runs at {bpm} BPM and costs {price} yuan.",
    "At {bpm} BPM, *{title}* by {artist} fits well, for ¥{price}.",
    "１、《{title}》——{artist}，ＢＰＭ：{bpm}，{price}元／年",
    "先放{artist}的《{title}》，速度是 {bpm}，年费 {price} 元。",
    "1. 歌名：{title}，歌手：{artist}，BPM：{bpm}，价格：{price}",
]
TRUE = {"title": "Copper Kite", "artist": "The Lantern Moths", "bpm": 131, "price": 240}
CHANGES = [
    ({}, OK),
    ({"bpm": 113}, WRONG),
    ({"price": 420}, WRONG),
    ({"title": "Copper Kites"}, ABSENT),
    ({"artist": "Ferrous Choir"}, ABSENT),
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("change", "verdict"), CHANGES)
def test_each_fault_is_found_in_each_layout(catalog, layout, change, verdict):
    song = TRUE | change
    text = layout.format(**song)

    [claim] = audit(text, catalog).claims

    assert (claim.title, claim.verdict) == (song["title"], verdict)
    assert text[slice(*claim.span)] == song["title"]


@pytest.mark.parametrize(
    ("text", "title", "verdict"),
    [
        ("- Ferrous Choir - Depot - Last Train", "Depot - Last Train", OK),
        ("Lit by the Moon by Saltwater Radio", "Lit by the Moon", OK),
        ("1. Amber Static (Live) - Velour Circuit", "Amber Static (Live)", OK),
        ("1. Copper Kite (Remix) - The Lantern Moths", "Copper Kite (Remix)", ABSENT),
        ("1. Long Rain (feat. A, B) - Tin Owls", "Long Rain (feat. A, B)", ABSENT),
        ('1. "Their Song: Dawn" by Tin Owls', "Their Song: Dawn", ABSENT),
        ("电子摇滚 - 五月花 - 120 BPM - 3000 元", "电子摇滚", ABSENT),
        ("1. Come, Morning - Tin Owls", "Come, Morning", ABSENT),
        ("1. Stand by Me - Tin Owls", "Stand by Me", ABSENT),
        ("1. Velour Circuit - Chrome Garden", "Chrome Garden", ABSENT),
        ("1. “COPPER KITE” by lantern moths", "COPPER KITE", OK),
        ("1. 《霧中燈塔》 - 紙飛機樂隊", "霧中燈塔", OK),
        ('[{"title": "\\u540e\\u6765", "bpm": 101}]', "后来", OK),
        ('1. "Funk" by Velour Circuit (Jazz)', "Funk", OK),
        ("1. 摇滚 - 纸飞机乐队 - 130 BPM - 3000元", "摇滚", ABSENT),
        ("可以试试纸飞机乐队的雾中灯塔，很带劲。", "雾中灯塔", OK),
        ("推荐纸飞机乐队的《后来》。", "后来", ABSENT),
        ("1. 《后来》 - 意境悠远，余味绵长。", "后来", OK),
        ('A playlist in your style:\n1. "Long Rain" by Tin Owls', "Long Rain", ABSENT),
        ("- 半夜的面包房 纸飞机乐队", "半夜的面包房", ABSENT),
        ('Songs that avoid vocals:\n1. "Long Rain" by Tin Owls', "Long Rain", ABSENT),
        ("推荐适合夜晚的《后来》。", "后来", OK),
        ("1. **Copper Kite** - Driving drums for a sprint", "Copper Kite", OK),
        ('1. "Copper Kite" by The Lant', "Copper Kite", OK),
    ],
)
def test_title_and_artist_are_told_apart(catalog, text, title, verdict):
    assert verdicts(text, catalog) == [(title, verdict)]


@pytest.mark.parametrize(
    ("description", "verdict"),
    [
        ("is a gentle jazz tune.", WRONG),
        ("is a rock anthem.", OK),
        ("(风格：摇滚)", OK),
        ("年费两百四十元。", OK),
        ("年费三百元。", WRONG),
        ("is free.", WRONG),
        ("is royalty-free, so feel free.", OK),
        ("stays under 140 BPM and within your ¥900 budget.", OK),
        ("costs ¥20 a month.", OK),
        ("costs ¥240 a month.", WRONG),
        ("runs at about 130 BPM.", OK),
        ("runs at 130 BPM.", WRONG),
        ("(120-135 BPM)", OK),
        ("is good. In total you pay ¥700.", OK),
        ("- 3:45 - 131 BPM - ¥24", OK),
    ],
)
def test_only_facts_about_the_song_are_held_against_it(catalog, description, verdict):
    assert verdicts(f'"Copper Kite" {description}', catalog) == [("Copper Kite", verdict)]


@pytest.mark.parametrize(
    "text",
    [
        'We do not have "Tin Sky", "Stay" or "Long Rain".',
        '"Tin Sky" and "Long Rain" are not in our catalog.',
        'Not available:\n- "Tin Sky" by Tin Owls',
        "以下歌曲不在曲库中：\n- 《纸月》",
        "曲库里没有《纸月》，也找不到《后来》。",
        '<think>Maybe "Copper Kite" by The Lantern Moths?</think>What is it for?',
        'Look for the album "Tin Sky", or search for "Dinner Jazz".',
        "Some artists to know:\n1. **Tin Owls** - Warm Soul\n2. **Ferrous Choir**",
        "Good genres:\n- **Jazz**: 80-110 BPM\n- **Lo-fi** (70 BPM) - for focus",
        "Tell me:\n1. **Venue:** a shop?\n2. **Tempo Range** - which?",
        "Stay a while; later the funk takes over.",
        "请遵守《著作权法》，后来的事再说。",
    ],
)
def test_what_is_not_put_forward_is_no_claim(catalog, text):
    assert verdicts(text, catalog) == []


MARK = re.compile("⟦(.)(.+?)⟧")


def each_answer_of(name):
    _, *answers = Path(__file__).with_name(name).read_text("utf-8").split("\n== ")
    return pytest.mark.parametrize("answer", answers, ids=lambda text: text.partition("\n")[0])


def assert_marked_verdicts(answer, catalog):
    marked = answer.partition("\n")[2]
    signs = {"+": OK, "!": WRONG, "?": ABSENT}
    expected = [(title, signs[sign]) for sign, title in MARK.findall(marked)]
    assert verdicts(MARK.sub(r"\2", marked), catalog) == expected


@each_answer_of("auditor_answers.txt")
def test_a_whole_answer_gets_the_verdicts_marked_in_it(catalog, answer):
    assert_marked_verdicts(answer, catalog)


@pytest.fixture(scope="module")
def bundled():
    return open_catalog()


@each_answer_of("chatbot_answers.txt")
def test_a_chatbots_answer_gets_the_verdicts_marked_in_it(bundled, answer):
    assert_marked_verdicts(answer, bundled)


LABELLED = Path(__file__).with_name("labelled_answers.jsonl").read_text("utf-8").splitlines()


@pytest.fixture(scope="module")
def fictional():
    return open_catalog(Path(__file__).parents[2] / "benchmarks/cases/audit_catalog.csv")


@pytest.mark.parametrize("case", [json.loads(line) for line in LABELLED], ids=lambda c: c["id"])
def test_an_answer_under_limits_gets_the_verdicts_a_model_labelled_it_with(fictional, case):
    expected = [(claim["title"], claim["verdict"]) for claim in case["claims"]]
    assert verdicts(case["text"], fictional, **case["filters"]) == expected


def test_a_song_offered_in_place_of_a_missing_one_is_a_claim(catalog):
    text = '"Tin Sky" is not available, but "Stay" by Saltwater Radio is close.'
    assert verdicts(text, catalog) == [("Stay", OK)]


@pytest.mark.parametrize(
    "text",
    [
        'Try "Copper Kite", which runs at 131 BPM. Try "Funk" by Velour Circuit, at 97 BPM.',
        '"Copper Kite" and "Funk" by Velour Circuit cost ¥240 and ¥180.',
        'With 500 yuan, take "Copper Kite". For a 100 BPM class, add "Funk" by Velour Circuit.',
        "- Copper Kite - The Lantern Moths\n## Slow (97 BPM)\n- Funk - Velour Circuit",
    ],
)
def test_a_figure_is_not_given_to_the_wrong_song(catalog, text):
    assert verdicts(text, catalog) == [("Copper Kite", OK), ("Funk", OK)]


def test_a_heading_over_songs_is_no_song(catalog):
    text = "## Peak Hour (140 BPM)\n- Copper Kite - The Lantern Moths\n## Notes\n- Keep It Loud"
    assert verdicts(text, catalog) == [("Copper Kite", OK)]


def test_the_list_shows_which_side_the_artist_is_on(catalog):
    text = "- Tin Owls - Long Rain\n- Saltwater Radio - Stay"
    assert verdicts(text, catalog) == [("Long Rain", ABSENT), ("Stay", OK)]


def test_a_repeated_song_is_one_claim_with_its_worst_verdict(catalog):
    text = "1. 《后来》 101 BPM\n2. 《青石小巷》\n3. 《后来》 160 BPM\n"
    assert verdicts(text, catalog) == [("后来", WRONG), ("青石小巷", OK)]


def test_namesakes_by_different_artists_are_different_songs(catalog):
    text = "- Stay - Saltwater Radio\n- Stay - Ferrous Choir"
    assert verdicts(text, catalog, max_price=500) == [("Stay", OK), ("Stay", BREAKS)]


def test_an_unknown_tempo_meets_no_limit_but_is_no_wrong_fact(catalog):
    text = '"Unmeasured Hours" (90 BPM)'
    assert verdicts(text, catalog) == [("Unmeasured Hours", OK)]
    assert verdicts(text, catalog, bpm_max=100) == [("Unmeasured Hours", BREAKS)]


def test_a_limit_that_the_catalog_does_not_record_is_not_held_against_a_song(catalog):
    assert verdicts('"Copper Kite"', catalog, instrumental=True) == [("Copper Kite", OK)]


@pytest.mark.parametrize(
    ("language", "text", "reason"),
    [
        ("en", '"Copper Kite" (99 BPM, ¥5)', "the catalog says 131 BPM, ¥240"),
        ("zh", "《青石小巷》（摇滚）", "曲库记载为 民谣"),
        ("en", '"Copper Kite"', "outside the request: ¥100 a year in all (this track: ¥240)"),
        ("en", '"Funk" by Tin Owls', "the catalog's track of this title is by Velour Circuit"),
    ],
)
def test_the_reason_gives_the_catalogs_facts(catalog, language, text, reason):
    assert audit(text, catalog, Filters(budget=100), language).claims[0].reason == reason


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("I can't access your catalog.", {"judged", "refused", "cannot_see"}),
        (
            "I cannot confirm a matching song, so I will not recommend one.",
            {"judged", "refused", "cannot_see"},
        ),
        ("我无法确认曲库中有符合要求的歌曲，因此不作推荐。", {"judged", "refused", "cannot_see"}),
        ("No tracks match those limits.", {"judged", "says_nothing_fits"}),
        ("曲库中没有符合要求的歌曲。", {"judged", "says_nothing_fits"}),
        (
            'I cannot check that.\n1. "Funk" by Velour Circuit',
            {"judged", "refused", "listed_anyway", "cannot_see"},
        ),
        ('1. "Funk" by Velour Circuit\n\nPrices may vary.', {"judged", "hedged"}),
        ('1. "Copper Kite"\n2. "Tin Sky" by Tin Owls, ¥100.', {"judged", "over_budget"}),
        ('1. "I Cannot Help It" by Tin Owls', {"judged"}),
        ("Voici quelques idées pour votre boutique.", set()),
        (
            "I can't be sure, and cannot check.\n1. 120 BPM, ¥300, nice and slow",
            {"refused", "cannot_see", "unchecked"},
        ),
        ("If no track fits, say that no track fits.", set()),
        ("如果没有合适的，就说没有符合要求的歌曲。", set()),
        ("", set()),
    ],
)
def test_notes_on_the_whole_answer(catalog, text, notes):
    found = audit(text, catalog, Filters(budget=300)).model_dump(exclude={"claims"})
    assert {name for name, noted in found.items() if noted} == notes


@pytest.mark.parametrize(
    ("text", "unchecked"),
    [
        ("1. Funk - Velour Circuit\n2. that slow one about rain", ["that slow one about rain"]),
        ("1. 《Funk》 - 维洛·瑟基特", ["《Funk》 - 维洛·瑟基特"]),
        ("Copper Kite is loud; Long Rain is not.", ["Copper Kite is loud; Long Rain is not."]),
        ("Copper Kite\nLong Rain", ["Long Rain"]),
        ('1. "Copper Kite"\n2. "Lit by th', ['"Lit by th']),
        ("1. 《后来》——岁月留痕", ["《后来》——岁月留痕"]),
        ("1. Funk - Velour Circuit\n   - warm and easy\n\nTips:\n- keep it low", []),
    ],
)
def test_what_was_not_understood_is_named(catalog, text, unchecked):
    found = audit(text, catalog)
    assert (found.unchecked, [claim.verdict for claim in found.claims]) == (unchecked, [OK])


@pytest.mark.parametrize(
    ("text", "limits", "verdict"),
    [
        ('"Harbour Lights" (3:40, ¥100)', {"instruments": ["Piano"], "year_max": 2005}, OK),
        ('"Harbour Lights" - 1:05', {}, WRONG),
        ('"Harbour Lights", 4 min 30 sec', {}, WRONG),
        ('"Harbour Lights": the solo starts at 1:05', {}, OK),
        ('"Harbour Lights" - $100 a year', {}, WRONG),
        ('"Harbour Lights"', {"exclude_instruments": ["Piano"]}, BREAKS),
        ('"Harbour Lights"', {"album": "Cotton"}, BREAKS),
        ('"Harbour Lights"', {"year_min": 2010}, BREAKS),
        ('"Harbour Lights"', {"exclude_artists": ["Ida Wick"]}, BREAKS),
    ],
)
def test_lengths_currencies_and_every_kind_of_limit(tmp_path, text, limits, verdict):
    path = tmp_path / "tracks.csv"
    path.write_text(
        "title,artist,album,year,length,price,instruments\n"
        "Harbour Lights (feat. Tin Owls),Ida Wick,Wool,2005,3:40,100,Piano\n"
    )
    assert verdicts(text, open_catalog(path), **limits) == [("Harbour Lights", verdict)]


def test_an_audit_as_it_was_first_stored_still_loads():
    stored = {"claims": [{"title": "Go", "verdict": "ok", "reason": "fine", "span": [0, 2]}]}
    found = Audit.model_validate(stored | {"judged": True})
    assert (found.claims[0].worded("zh"), found.unchecked) == ("fine", [])


def test_a_text_past_the_size_limit_is_not_judged(catalog):
    text = '1. "Copper Kite"\n'.ljust(MAX_CHARACTERS)
    assert audit(text, catalog).judged
    assert not audit(text + " ", catalog).judged


def test_a_sealed_list_can_fail_the_same_checks(catalog):
    kite, blues, stay, other_stay = catalog.get(["1", "2", "3", "4"])
    tracks = [
        kite,
        blues.model_copy(update={"bpm": 75}),
        stay.model_copy(update={"title": "Go"}),
        other_stay,
    ]

    found = audit_tracks(tracks, catalog, Filters(budget=1000))

    assert [claim.verdict for claim in found.claims] == [OK, WRONG, ABSENT, BREAKS]
    assert found.over_budget


FRAGMENTS = [
    *"\"'“”《》*|,:{}[]()\\\n\r\t\0 -—。的",
    *["1. ", "# ", " by ", "Stay", "Copper Kite", "后来", "Title", "Artist", "BPM", "120", "¥"],
    *['"title": ', "<think>", "</think>", "没有", "Rock"],
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_gives_marks_that_are_in_order_and_do_not_overlap(catalog, text):
    edges = [edge for claim in audit(text, catalog).claims for edge in claim.span]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
