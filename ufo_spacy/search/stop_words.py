"""The words of a question that no label has to match."""

import re

from ufo_spacy.search.text import make_key

# Ways to ask (いくら "how much", 知りたい "I want to know"), to address the filer (御社), to say
# "latest" (最新), and to ask for a unit (何円 "how many yen").
STOP_PHRASE = re.compile(
    "いくら|幾ら|いくつ|どの[くぐ]らい|どれ[くぐ]らい|どの程度|どれほど|いかほど|いかが|どんな感じ|どんな"
    "|どのよう|どう|ください|下さい|お?願い|知りたい|ほしい|欲しい|ご?教示|について|に関して|における|において"
    "|に対して|として|でしょう|ちなみに|結局|だいたい|大体|ざっくり|およそ|おおよそ|具体的|ちょっと|すみません"
    "|(?<=[をが])(?:確認|表示|検索|抽出|取得|提示)|(?:この|その)(?:会社|企業|報告書|資料|書類|有報|有価証券報告書)|[同御貴弊]社|当社(?!株主)"
    "|有価証券報告書|有報|最新|直近|最近|足元|現時点|現状|水準|規模感?(?!別)|数値|数字|データ(?![ァ-ー])|情報(?=[をは?]|$)"
    "|[百千]?[万億兆千]円(?:単位)?|何(?:[百千]?万|億|兆|千)?(?:円|%|パーセント|倍|歳|才|年|社|件)"
    # Courtesies (恐縮 "sorry to trouble you") and requests (参照したい "I want to look up").
    "|お忙しい(?:ところ|中)|恐縮|恐れ入り|お手数|申し訳(?:ありません|ない|ございません)|失礼|こんにちは|よろしく"
    "|ありがとう|幸い|可能(?:であれば|でしたら|なら)|気にな|必要(?=[がで])|計算に(?=使|用い)|念のため|参考(?:までに|に)"
    "|ご?(?:確認|参照|把握|回答|質問|チェック|共有|報告)(?=し|でき|させ|いただ|くださ|下さ|です|願)"
    # The whole company (会社全体), the whole year (1年間), its end (決算日), and "by" (別).
    "|会社全体|(?<![0-9])[1一]年間(?=[でのに])|期中(?=[でに])|(?:決算|期末)日(?=時点|現在|の|に)"
    "|(?<=セグメント)別|(?<=事業|部門)別"
    r"|['’](?:s|m|d|ll|re|ve)(?![a-z])|\b(?:(?:could|thank) you|most recent(?:ly)?|on hand"
    r"|on the books|(?:balance sheet|reporting|closing) date|in terms of|as a whole"
    r"|the group(?=['’]s)|(?:full|whole|entire)[- ]year|(?:the|this) period)\b"
)

STOP_WORDS = frozenset(
    """さん 氏 様 向け 分 程度 こと もの 値 ベース 計上 記載 開示 発生 今 今回 実際
    お ご 的 くらい ぐらい ほど 一体 いったい ずばり 正確 着地 結果 成績 もし まず ぜひ
    a about according achieve achieved actual actually again all also altogether amounted an and
    answer any appreciate approximately are as ask at be been being between big billion book booked
    bring brings brought by came can carried carry check come comes company confirm could curious
    currently data deliver delivered did disclose disclosed do document does during each earn earned
    end ended ending entire etc exact exactly figure figures filing find firm fiscal for from gave
    generate generated get gets give going got had happen happened has have he hello help her here
    hey hi him his how i idea ifrs in incur incurred interested into is its jpy just kindly know
    large latest let level like list look looking made make makes many maybe me mentioned might
    million much my need now of on or our overall owe owes please possible post posted precisely
    presently provide pull question quick quickly really recent recently recognized record recorded
    remaining remains remind report reported reports result results retrieve roughly s said say says
    see she should show shown shows size so some sorry spend spending spent stand stands stated
    still stood sum tell thanks that the their them then there these they this those throughout to
    today totaled totalled trying understand up value want was we well were what which whole whose
    will with wondering work working worth would year yen yet you your
    """.split()  # noqa: SIM905
)
"""Single words that are dropped, unless they are part of a name in the vocabulary."""

OPTIONAL_WORDS = frozenset(
    make_key(word)
    for word in """どこ 誰 だれ いつ 持っ 持ち 保有 株 数 全 間 会社 グループ 提出会社 セグメント
    部門 事業部門 期首 期初 期末 払っ 支払っ where who when segment division held hold own opening
    beginning start 総 トータル 合算 分野 ビジネス 領域 カテゴリー 黒字 高い 低い 多い 少ない 大きい
    在籍 所属 勤務 適用 総数 全員 used applied outstanding uptake""".split()  # noqa: SIM905
)
"""The keys of words that count as generic in a question: a match helps, but none is needed."""
