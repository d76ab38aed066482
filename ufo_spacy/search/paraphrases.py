"""Replaces a description of an item, such as "how old are employees", with the item's name."""

import re

_SUPERLATIVE = "(?:一番|いちばん|最も|もっとも)"
_EMPLOYEES = "(?:employees?|staff|workers?)"
_AVERAGE = "平均(?:で|して|的な|的に)?"
_WHAT_PERCENTAGE = "何(?:%|パーセント|割)"
_HOLD = "(?:持っ|保有し|所有し|出資し|握っ)"
# Descriptions whose words are inflected or reordered, which vocabulary.txt cannot list.
_PARAPHRASES = {
    # Employees: 働く is "work", 雇う "employ", もらう "receive", and 勤める "serve".
    r"働[いく][てた]?(?:い?る)?(?:人|方|社員|従業員)(?:の?数)?": "の従業員数",
    r"(何[人名])(?:[がを]|[くぐ]らい)?(?:働|雇|勤務|勤め)[ぁ-ん]*": r"\1の従業員数",
    rf"{_AVERAGE}(?:いくら|どの[くぐ]らい)(?:もら|貰|稼)[ぁ-ん]*": "平均年間給与",
    rf"(?:給料|給与|年収|賃金)[のは]?{_AVERAGE}|{_AVERAGE}(?:給料|給与|年収)": "平均年間給与",
    rf"{_AVERAGE}何[歳才]|年齢[のは]{_AVERAGE}": "平均年齢",
    rf"{_AVERAGE}何年(?:[くぐ]らい)?(?:勤め|働|勤務|勤続|在籍)[ぁ-ん]*": "平均勤続年数",
    rf"(?:average|typical) {_EMPLOYEES} (?:earn|make|get paid|paid)": "average salary",
    rf"{_EMPLOYEES} (?:earn|make|get paid|paid) on average": "average salary",
    rf"how old (?:is|are) (.*{_EMPLOYEES})(?: on average)?": r"average age of \1",
    rf"how long (?:do|have) (.*{_EMPLOYEES}) (?:stay|work)\w*(?: on average)?": r"tenure of \1",
    r"how many (?:people|employees|staff|workers) ([a-z ]*?)employ(?:ed)?\b": r"\1 headcount",
    r"(?:従業員|社員)1人当たりの?(?=平均年|年収)": "",
    # The proportion of women (女性) among managers (管理職).
    r"管理職(?:のうち|の中で|の|は)、?女性|女性の管理職": "女性管理職",
    r"(?:percent\w*|share|proportion|fraction) of (?:managers (?:\w+ )?are (?:women|female)"
    r"|(?:female|women) managers|women in management)": "female manager ratio",
    r"男性(?:社員|従業員|職員)": "男性",
    # Shares (株): who holds (持つ) the most, how many are issued (発行), and the price (株価).
    rf"(?:{_SUPERLATIVE}(?:多く|たくさん)?の?株式?を|株式?を{_SUPERLATIVE})(?:多く|たくさん)?"
    rf"{_HOLD}ている(?:株主|の)?": "筆頭株主",
    rf"(?:トップの?|{_SUPERLATIVE}(?:大き[いな]|の)|最大の)大?株主": "筆頭株主",
    r"(?:owns|holds|has) the most (?:shares|stock)": "largest shareholder",
    rf"議決権[をのは]{_WHAT_PERCENTAGE}(?:{_HOLD})?": "議決権比率",
    rf"(?:株式?[をの])?{_WHAT_PERCENTAGE}(?:の株式?)?を?{_HOLD}": "の保有割合",
    r"(?:株式?は)?(?:全部で)?何株を?発行(?:され|し)": "発行済株式数",
    r"many shares ([a-z ]*?)(?:issued|outstanding)": r"\1 issued shares",
    r"自社株を(?=何株)": "",
    rf"{_SUPERLATIVE}高(?:い|かった)株価|株価の最?高値": "最高株価",
    rf"{_SUPERLATIVE}[安低](?:い|かった)株価|株価の最?安値": "最低株価",
    r"1株(?:につき|に対して?|で)": "1株当たり",
    r"配当金?[はが]1株(?:当たり)?": "1株当たり配当は",
    r"(?<=株主の)シェア": "保有割合",
    r"(?:for|on) each share": "per share",
    r"dividends? (?:[a-z]+ ){0,4}(?:paid|pay|declared?) per share": "dividend per share",
    r"(?:stock|shares) ([a-z ]*?)(?:buy back|bought back|repurchased?)": r"\1 share buyback",
    # Cash (資金, お金) from or for an activity (活動).
    r"(営業|投資|財務)活動(?:で|から|に|により|によって)(?:得|稼|使|獲得|生み|生じ|調達|支出)"
    r"[ぁ-ん用出]*?[ただ](?:資金|お金|現金|キャッシュ(?:・?フロー)?)": r"\1cf",
    r"(?:net )?cash (?:\w+ )?(?:generated|provided|used|came|spent) (?:from|by|in|on)"
    r" (operat|invest|financ)(?:ing|ions)(?: activities)?": r"\1ing cash flow",
    # What is spent on (にかける, に使う) or paid (払う) for something.
    r"(広告(?:宣伝)?|研究(?:開発)?)に(?:いくら|どの[くぐ]らい)?(?:かけ|使っ|使い|投じ|費やし)"
    r"[ぁ-ん]*?(?:費用|お金|金額|(?![ぁ-ん]))": r"\1費",
    r"設備に(?:いくら|どの[くぐ]らい)?投資": "設備投資",
    r"invest(?:ed)? in (?=r&d|research)": "",
    r"利息[をは](?:いくら|どの[くぐ]らい)支?払[いっ]|支?払った利息": "支払利息",
    r"(?:監査法人|会計監査人|監査人)(?:に|への|の|に対する)"
    r"(?:いくら支?払[いっ]|(?:支?払った)?報酬)": "監査報酬",
    r"(?:fees? )?(?:paid|pay) (?:to )?(?:the|its|their) auditors?": "audit fee",
    r"何[をの](?:している|やっている|する)?(?:会社|企業)": "事業の内容",
    r"いつ提出": "提出日",
    r"when (?:was|did) ([a-z ]*?)(?:submit(?:ted)?|filed?)\b": r"\1 filing date",
    r"^where is the (?:company|firm) (?:based|located)|^会社の(?:住所|所在地|場所)": "head office",
    r"^税金(?=[はを?]|$)": "税金費用",
    r"の(?:購入|取得)に(?:使っ|かけ|支払っ|払っ|費やし)た": "の取得による支出",
    # In 四輪事業の利益, 事業 (business) ends a segment's name, and does not begin 事業利益.
    r"(?<=事業)の(?=利益|損益)": "は",
}
_PATTERNS = [(re.compile(pattern), name) for pattern, name in _PARAPHRASES.items()]


def replace_paraphrases(text: str) -> str:
    """Replace each description in the normalised `text` with a name from the vocabulary."""
    for pattern, name in _PATTERNS:
        text = pattern.sub(name, text)
    return text
