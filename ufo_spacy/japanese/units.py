"""The unit table. A printed unit is a magnitude (千, 百万) and a noun (円, 株, ドル)."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ufo_spacy.japanese.normalization import to_half_width


class Unit(NamedTuple):
    """A printed number times `10 ** scale` is in units of `name`."""

    name: str
    scale: int


RATIO = Unit("ratio", -2)

MAGNITUDES = {
    **{"百": 2, "千": 3, "万": 4, "十万": 5, "百万": 6, "千万": 7},
    **{"億": 8, "十億": 9, "百億": 10, "千億": 11, "兆": 12},
}
# Full stops are ignored in a unit, so US$ also covers US.$ and U.S.$.
_CURRENCY_NAMES = {
    "JPY": "円 日本円 円銭 ¥ YEN",  # 円 銭 heads a column of yen with two decimals
    "USD": "米ドル ドル USドル 米国ドル アメリカドル US$ U$ $ 米$",
    "EUR": "ユーロ € EURO",
    "GBP": "ポンド 英ポンド 英国ポンド イギリスポンド スターリングポンド £ STG£ £STG STG 英£",
    "CNY": "元 人民元 中国元 中国人民元 RMB RMB¥",
    "AUD": "豪ドル オーストラリアドル 豪州ドル A$ AU$ AUS$ 豪$",
    "CAD": "カナダドル 加ドル CAドル C$ CAN$ CA$",
    "HKD": "香港ドル 香港$ HKドル HK$",
    "SGD": "シンガポールドル Sドル SGドル 星ドル S$ SG$",
    "TWD": "台湾ドル 新台湾ドル ニュー台湾ドル 台湾元 新台湾元 新台幣 NTドル NT$ TW$ 台湾$ NTD",
    "NZD": "ニュージーランドドル ニュージランドドル NZドル NZ$",
    "KRW": "ウォン ウオン 韓国ウォン WON ₩ KR₩",
    "THB": "バーツ タイバーツ BAHT ฿",
    "INR": "インドルピー 印ルピー ₹",
    "IDR": "ルピア インドネシアルピア RP",
    "MYR": "リンギット リンギ マレーシアリンギット マレーシアリンギ マレーシアドル RM M$",
    "PHP": "フィリピンペソ 比ペソ",
    "MXN": "メキシコペソ MEX$ MXP",
    "VND": "ドン ベトナムドン DONG",
    "BRL": "レアル ブラジルレアル 伯レアル R$ BRLR$ REAL",
    "CHF": "スイスフラン SFR",
    "RUB": "ルーブル ロシアルーブル",
    "SEK": "スウェーデンクローナ スウェーデンクローネ",
    "DKK": "デンマーククローネ DKR",
    "NOK": "ノルウェークローネ",
    "PLN": "ズロチ ポーランドズロチ",
    "TRY": "トルコリラ",
    "ZAR": "ランド 南アフリカランド 南アランド RAND",
    "AED": "UAEディルハム",
    "ARS": "アルゼンチンペソ",
    "BDT": "バングラデシュタカ",
    "CLP": "チリペソ",
    "COP": "コロンビアペソ",
    "CZK": "チェココルナ",
    "EGP": "エジプトポンド",
    "HUF": "フォリント ハンガリーフォリント",
    "MMK": "ミャンマーチャット",
    "MOP": "マカオパタカ",
    "PKR": "パキスタンルピー",
    "SAR": "サウジリヤル サウジアラビアリヤル",
}
# Filings name these by their ISO codes only.
_OTHER_CURRENCY_CODES = "BGN BHD BND ILS KES KWD KZT LAK LKR MAD NGN OMR PEN QAR UAH"
CURRENCIES = frozenset([*_CURRENCY_NAMES, *_OTHER_CURRENCY_CODES.split()])
_UNITS_BY_NOUN = {
    **{word: Unit(code, 0) for code, words in _CURRENCY_NAMES.items() for word in words.split()},
    **{code: Unit(code, 0) for code in CURRENCIES},
    **dict.fromkeys(["%", "パーセント"], RATIO),
    **dict.fromkeys(["人", "名"], Unit("persons", 0)),
    "株": Unit("shares", 0),
    "銭": Unit("JPY", -2),
    "米セント": Unit("USD", -2),
}
# Counters and measures that keep their printed name.
_VERBATIM_NOUNS = """倍 個 件 社 回 回転 台 本 枚 口 戸 室 棟 店 店舗 箇所 ヶ所 ヵ所 か所 カ所 拠点
    単元 銘柄 ユニット 隻 機 両 基 点 冊 頭 席 床 校 館 局 便 者 団体 世帯 契約 口座 ヶ国 ヵ国
    カ国 か国 年 歳 才 ヶ月 ヵ月 カ月 か月 箇月 ケ月 日 日間 年間 時間 ポイント トン ㌧ kg km
    キロ 人キロ 席キロ トンキロ ㎡ m2 m² ㎥ m3 m³ 平方メートル 平方米 坪 ㎞ ㎏ kl ㎘ kℓ リットル
    バレル bbl オンス toz ケース 箱 kW ㎾ kWh MW MWh GW GWh TWh kV kVA MVA MJ GJ TJ ppm
    kg-CO2 kg-CO2e g-CO2 ton アール 重量トン DWT K/T 区画 軒 着"""
_UNITS_BY_NOUN |= {word.upper(): Unit(word, 0) for word in _VERBATIM_NOUNS.split()}
# In another case these are usually abbreviations: PT is a company's legal form.
_CASE_SENSITIVE_UNITS = {
    word: Unit(word, 0) for word in ("pt", "bp", "t", "g", "m", "h", "ha", "L")
}
# Tonnes of carbon dioxide, or of its equivalent (e): t-CO2, ktCO₂e, トン-CO2eq, CO2-t.
_TONNE = "(?:t(?:ons?)?|トン|㌧)"
_CO2 = r"CO\s?[2₂²](?:\s?-?eq?(?![a-z])|換算)?"
_EMISSIONS = rf"(?i:(?:[kM]?{_TONNE}\s?[-‐−–―ー・]?\s?{_CO2}|{_CO2}\s?-?{_TONNE}))"
_EMISSION_UNIT = re.compile(_EMISSIONS)
_METRIC_PREFIXES = {"k": 3, "K": 3, "M": 6}

_PRINTED_MAGNITUDES = {0: ""} | {scale: word for word, scale in MAGNITUDES.items()}
_PRINTED_NOUNS = {"JPY": "円", "share": "株", "shares": "株", "persons": "人"}
_PRINTED_UNITS = {RATIO: "%", Unit("ratio", 0): "倍", Unit("JPY", -2): "銭"}


def format_unit(name: str, scale: int) -> str:
    """Return the printed form of a unit: JPY at scale 7 is 千万円."""
    if printed := _PRINTED_UNITS.get(Unit(name, scale)):
        return printed
    noun = "/".join(_PRINTED_NOUNS.get(part, part) for part in name.split("/"))
    return _PRINTED_MAGNITUDES.get(scale, f"{Decimal(10) ** scale:f}") + noun


def build_alternation(words: Iterable[str]) -> str:
    """Return a pattern that matches any of `words`, and tries longer words first."""
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


MAGNITUDE = build_alternation(MAGNITUDES)
_NOUNS = [*_UNITS_BY_NOUN, *_CASE_SENSITIVE_UNITS]
_FIRST_CHARACTERS = frozenset(word[0] for word in (*_NOUNS, *MAGNITUDES, "・"))
_LAST_CHARACTERS = frozenset(word[-1] for word in (*_NOUNS, *MAGNITUDES, "換算"))
# The look-ahead rejects most positions without trying each noun.
NOUN = (
    rf"(?i:(?=[{re.escape(''.join(sorted(_FIRST_CHARACTERS)))}])"
    rf"(?:円\s{{1,3}}銭|{_EMISSIONS}|{build_alternation(_NOUNS)}))"
)
"""Matches a unit's noun in half-width text."""

# 千US$ and US$千 are the same. 10億 is sometimes written for 十億.
_UNIT = re.compile(rf"({MAGNITUDE})?(.*?)({MAGNITUDE})?")
FOREIGN_WORD = (
    r"[^\W\d]{1,8}\n?(?:ドル|ペソ|ルピー|レアル|ポンド|フラン|\$)(?![ァ-ヶ])"
    r"|[ァ-ヶー・ｦ-ﾟ\n]{1,17}[ァ-ヶーｦ-ﾟ]|[A-Za-z$.]{1,6}"
)
"""Matches a noun outside the unit table that must be a unit if it follows a magnitude."""

_FOREIGN_WORD = re.compile(FOREIGN_WORD)
# (単位：百万円) is "unit: million yen", 金額：百万円 "amounts: million yen", and (百万円未満切捨て)
# "truncated below a million yen". The word for unit may be omitted: (億円、四捨五入).
_UNIT_NOTE = re.compile(
    r"(?<!原)単位(?:\s?[:;は]|\s|(?=[百千億]))\s*([^()\n。]{1,30})|(?<!原)単位\s?\(([^()]{1,12})\)"
    r"|金額\s?:\s?([^()\n。0-9]{1,12}$)"
    r"|\((?:([^0-9(]{1,3}円)未満[^()]{1,6}|((?:千|百万|億)円[、,・][^()0-9]{1,12}(?=\))))"
)
_MAGNITUDE = re.compile(MAGNITUDE)
_NOTE_SEPARATOR = re.compile(r"[:は、,・ ]|(?=%)|(?<=%)(?!以外|を除)")
_LIST_SEPARATOR = re.compile(r"[、,/]|及び")
_MAX_UNIT_LENGTH = 24
_IGNORED = re.compile(r"[\s・.]")
_HALF_WIDTH_KANA = re.compile("[\uff61-\uff9f]+")


@lru_cache(maxsize=2**14)
def parse_unit(text: str, *, allow_unknown: bool = False) -> Unit | None:
    """Parse all of `text` as a unit. `allow_unknown` accepts a noun outside the unit table."""
    if not 0 < len(text) <= _MAX_UNIT_LENGTH:
        return None
    is_candidate = can_start_unit(text[0]) and can_end_unit(text[-1]) and text[-1] not in ")）"
    if not (is_candidate or allow_unknown):
        return None
    word = _HALF_WIDTH_KANA.sub(
        lambda kana: unicodedata.normalize("NFKC", kana[0]), to_half_width(text)
    )
    word = _IGNORED.sub("", word).replace("10億", "十億").replace("100万", "百万")
    if not (match := _UNIT.fullmatch(word)):
        return None
    magnitude, noun = match[1] or match[3], match[2]
    scale = MAGNITUDES.get(magnitude, 0)
    if unit := _parse_noun(noun):
        return Unit(unit.name, unit.scale + scale)
    if noun and (allow_unknown or _is_rate(noun) or (match[1] and _FOREIGN_WORD.fullmatch(noun))):
        return Unit(noun, scale)
    return None


def _parse_noun(noun: str) -> Unit | None:
    if unit := _CASE_SENSITIVE_UNITS.get(noun) or _UNITS_BY_NOUN.get(noun.upper()):
        return unit
    if _EMISSION_UNIT.fullmatch(noun):
        is_equivalent = "e" in noun.lower() or "換算" in noun
        return Unit("t-CO2e" if is_equivalent else "t-CO2", _METRIC_PREFIXES.get(noun[0], 0))
    currency = _UNITS_BY_NOUN.get(noun.removesuffix("/株").upper())
    return to_per_share(currency) if currency and currency.name in CURRENCIES else None


def to_per_share(currency: Unit) -> Unit:
    return Unit(f"{currency.name}/share", currency.scale)


def can_start_unit(character: str) -> bool:
    """Return False for a kana or a kanji that starts no unit. This rejects most labels cheaply."""
    return not "ぁ" <= character <= "龥" or character in _FIRST_CHARACTERS


def can_end_unit(character: str) -> bool:
    """Return False for a hiragana or a kanji that ends no unit."""
    is_letter = "一" <= character <= "龥" or "ぁ" <= character <= "ん"
    return not is_letter or character in _LAST_CHARACTERS


def _is_rate(noun: str) -> bool:
    """Return whether `noun` is one unit per another unit or per month (月): 円/kl, 台/月."""
    numerator, _, denominator = noun.partition("/")
    return _parse_noun(numerator) is not None and (
        denominator == "月" or bool(denominator and parse_unit(denominator))
    )


def parse_units(text: str, *, allow_unknown: bool = False) -> tuple[Unit, ...]:
    """Parse a list such as 千株、百万円. Return no units unless every item is one."""
    if unit := parse_unit(text):
        return (unit,)
    units = [parse_unit(word, allow_unknown=allow_unknown) for word in _LIST_SEPARATOR.split(text)]
    return () if None in units else tuple(filter(None, units))


def find_unit_note(text: str) -> tuple[int, int, tuple[Unit, ...]] | None:
    """Return the offsets and the units of a note such as 単位：百万円 in half-width `text`."""
    if not (
        ("単位" in text or "円" in text or "金額" in text) and (match := _UNIT_NOTE.search(text))
    ):
        return None
    unit_text, start = match[match.lastindex or 0], match.start() + match[0].startswith("(")
    # The units may be mixed with other words: 単位 台数:万台、比率:%.
    units = parse_units(unit_text) or tuple(
        filter(None, map(_find_unit_in_word, _NOTE_SEPARATOR.split(unit_text)))
    )
    if not units and text.startswith(")", match.end()) and len(unit_text.strip()) <= 6:
        units = parse_units(unit_text, allow_unknown=True)
    return (start, match.end(), units) if units else None


def _find_unit_in_word(word: str) -> Unit | None:
    """Parse `word`, or its longest part that starts with a magnitude: 金額百万円未満."""
    start = match.start() if (match := _MAGNITUDE.search(word)) else 0
    parts = (word[start:stop] for stop in range(len(word), start, -1)) if match else [word]
    return next(filter(None, map(parse_unit, parts)), None)
