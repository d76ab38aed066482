"""Reads a company's capital, which filers print in any currency under many informal names."""

import re
import unicodedata
from decimal import Decimal

from ufo_spacy.datasets.fields import FieldError, Number
from ufo_spacy.datasets.source import Entry, SourceRow
from ufo_spacy.japanese.numbers import scale_number
from ufo_spacy.japanese.terms import split_notes
from ufo_spacy.japanese.units import CURRENCIES, MAGNITUDES, build_alternation, parse_unit

_DOLLAR = r"ドル|\$"
_PESO = "ペソ|PISO|PESO|P+"
_RUPEE = "ルピー|RS|RUPEE"
_KRONE = "クロー[ネナ]|KR"
_RIYAL = "リ[ヤア]ル"
# For each currency, its country and the names of its money, which other countries may share.
_LOCAL_CURRENCIES = {
    "AED": ("アラブ首長国|U\\.?A\\.?E|ドバイ|Dubai", "ディルハム|ディラハム|DHS?"),
    "ARS": ("アルゼンチン|Argentin", _PESO),
    "AUD": ("オーストラリア|豪|Australia", _DOLLAR),
    "BDT": ("バングラデ|Bangladesh", "タカ|TK"),
    "BND": ("ブルネイ|Brunei", _DOLLAR),
    "BRL": ("ブラジル|Bra[sz]il", r"レア[ルイ]ス?|リアル|ヘアル|R\$"),
    "CAD": ("カナダ|Canada", _DOLLAR),
    "CHF": ("スイス|Switzerland", "フラン|FR"),
    "CLP": ("チリ|Chile", _PESO),
    "COP": ("コロンビア|Colombia", _PESO),
    "CZK": ("チェコ|Czech", "コルナ|クローネ|KC?"),
    "DKK": ("デンマーク|Denmark", _KRONE),
    "EGP": ("エジプト|Egypt", "ポンド"),
    "HKD": ("香港|ホンコン|Hong ?Kong", _DOLLAR),
    "HUF": ("ハンガリー|Hungary", "フォリント|FT"),
    "IDR": ("インドネシア|Indonesia", "ルピ[アー]|RP"),
    "ILS": ("イスラエル|Israel", "シェケル|NIS"),
    "INR": ("インド(?!ネシア)|India", _RUPEE),
    "KES": ("ケニア|Kenya", "シリング"),
    "KHR": ("カンボジア|Cambodia", "リエル"),
    "KRW": ("韓国|大韓民国|Korea", "ウ[ォオ]ン|W"),
    "KZT": ("カザフスタン|Kazakhstan", "テンゲ"),
    "LAK": ("ラオス|Laos", "キー?ッ?プ"),
    "LKR": ("スリランカ|Sri ?Lanka", _RUPEE),
    "MAD": ("モロッコ|Morocco", "ディルハム"),
    "MMK": ("ミャンマー|Myanmar", "チャット|KYAT"),
    "MNT": ("モンゴル|Mongolia", "ト[ゥウ]?グ[ルリ]ク|TG"),
    "MOP": ("マカオ|Maca[ou]", "パタカ"),
    "MXN": ("メキシコ|Mexico", _PESO),
    "MYR": ("マレーシア|Malaysia", "リンギ(?:ット)?|RGT|RINGGIT"),
    "NGN": ("ナイジェリア|Nigeria", "ナイラ"),
    "NOK": ("ノルウェー|Norway", _KRONE),
    "NZD": ("ニュージーランド|New ?Zealand", _DOLLAR),
    "PEN": ("ペルー|Peru", "ソル|ソーレス"),
    "PHP": ("フィリピン|Philippines", _PESO),
    "PKR": ("パキスタン|Pakistan", _RUPEE),
    "PLN": ("ポーランド|Poland", "ズ(?:ロチ|ロティ|ウォティ)|PLZ|ZL"),
    "QAR": ("カタール|Qatar", _RIYAL),
    "RON": ("ルーマニア|Romania", "レ[イウ]|LEI"),
    "SAR": ("サウジ|Saudi", _RIYAL),
    "SEK": ("スウェーデン|Sweden", _KRONE),
    "SGD": ("シンガポール|Singapore", _DOLLAR),
    "THB": ("タイ(?!ワン)|Thailand", "バーツ|BT?"),
    "TRY": ("トルコ|Turkey", "リラ|TR?L"),
    "TWD": ("台湾|タイワン|中華民国|Taiwan", rf"{_DOLLAR}|(?<!人民)(?<!中国)元"),
    "UAH": ("ウクライナ|Ukraine", "[フグ]リ[ヴブ](?:ニャ|ナ)"),
    "VND": ("ベトナム|Viet ?nam", "ドン"),
    "XPF": ("ニューカレドニア|Caledonia", "フラン|CFPF?"),
    "ZAR": ("南ア|South Africa", "ランド|R"),
}
# Without a country, these mean the currency of the unit table only where no other has the name.
_SHARED_NAMES = re.compile(rf"{_DOLLAR}|元|ポンド")
_MAGNITUDES = MAGNITUDES | {"thousand": 3, "million": 6, "billion": 9}
_MAGNITUDE = re.compile(build_alternation(_MAGNITUDES))
_NUMBER = re.compile(r"[0-9][0-9,]*(?:\.[0-9]+)?")
# An amount in brackets after another one is its equivalent in a second currency.
_EQUIVALENT = re.compile(r"(?s)^([^(]*[0-9].*?)\([^()]*[0-9][^()]*\)")
# 千通貨 is "thousands of the currency". A backslash is a yen sign in Japanese fonts: RMB.\.
_IGNORED = re.compile(r"[\s()\\.・]|(?:現地)?通貨|出資金|資本金|基金")


def _is_primary(row: SourceRow, entry: Entry) -> bool:
    """A table that is nested beside a cell's own amount holds its equivalent, in drawn brackets."""
    if not entry.fact or entry.fact.table_id == entry.cell.table_id:
        return True
    facts = (e.fact for e in row.values if e.fact and e.cell.col == entry.cell.col)
    return not any(fact.value and fact.table_id == entry.cell.table_id for fact in facts)


CAPITAL = Number("資本金|出資金", where=_is_primary)


def read_capital(row: SourceRow) -> tuple[Decimal | None, str | None]:
    """Return the capital and the name of its money, which may be spread over several cells."""
    texts = (split_notes(entry.cell.text)[0] for entry in CAPITAL.match_entries(row.cells))
    text = _EQUIVALENT.sub(r"\1", unicodedata.normalize("NFKC", "\n".join(texts)))
    numbers = _NUMBER.findall(text)
    if not numbers:
        return None, None
    words = _IGNORED.sub("", _NUMBER.sub("", text))
    magnitudes, money = _MAGNITUDE.findall(words), _MAGNITUDE.sub("", words)
    # A name in katakana needs no magnitude. An abbreviation is often scaled by a note.
    is_plain = re.search("[ァ-ヶ]$|ー$", money) and not (magnitudes or parse_unit(money))
    if len(numbers) == 1 and money and (len(magnitudes) == 1 or is_plain):
        scale = sum(_MAGNITUDES[magnitude] for magnitude in magnitudes)
        return scale_number(Decimal(numbers[0].replace(",", "")), scale), money
    # The fact has the unit and the scale that the cell inherits.
    fact = CAPITAL.get_fact(row)
    if not (fact and fact.unit):
        raise FieldError(f"the currency of {text[:30]!r} is unknown")
    return fact.value, money if len(numbers) == 1 and _SHARED_NAMES.fullmatch(money) else fact.unit


def find_currency(money: str, location: str) -> str:
    """Return the ISO 4217 code of `money`. If its name has no country, `location` decides."""
    unit = parse_unit(money)
    code = unit.name if unit else money.upper()
    is_known, is_shared = code in CURRENCIES, _SHARED_NAMES.fullmatch(money)
    if code in _LOCAL_CURRENCIES or (is_known and not is_shared):
        return code
    for text in (money, location):
        for local_code, (country, names) in _LOCAL_CURRENCIES.items():
            is_named = re.search(rf"(?i)(?<![A-Z])(?:{names})$|(?<!US)(?=\$)(?:{names})$", money)
            if is_named and re.search(country, text, re.IGNORECASE):
                if is_shared and names == _DOLLAR:
                    raise FieldError(f"{money} may be USD or {local_code}")
                return local_code
    if not is_known:
        raise FieldError(f"{money} is not a known currency")
    return code
