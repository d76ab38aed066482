"""A value's period. The cover of each sketch is for 第50期, the year to March 2031."""

import datetime

import pytest

THIS_YEAR, LAST_YEAR = "2030-04-01..2031-03-31", "2029-04-01..2030-03-31"
LAST_HALF = "2029-04-01..2029-09-30"
SUSTAINABILITY = "2【サステナビリティに関する考え方及び取組】"
ANALYSIS = "4【経営者による財政状態、経営成績及びキャッシュ・フローの状況の分析】"
CASES = {
    "row of changes": (
        "|売上収益\n2031年3月期|11\n2030年3月期|12\n増減率(%)|1.3",
        {"1.3": THIS_YEAR},
    ),
    "change before next year's plan": (
        "|2030年度計画|2030年度実績|増減額|2031年度計画\n売上高|11|12|13|14",
        {"13": THIS_YEAR},
    ),
    "comparison at the end of a label": (
        "|前事業年度|当事業年度|取扱高前年同期比|業績予想比\n通販|11|12|1.3|1.4",
        {"1.3": THIS_YEAR, "1.4": THIS_YEAR},
    ),
    "comparison in a cell of management's analysis": (
        f"{ANALYSIS}\n\n売上高|11百万円|(前年同期比5.1%増)\n営業利益|12百万円|(前年同期比2%減)",
        {"11百万円": THIS_YEAR},
    ),
    "short closing months": (
        "|30/3実績|'31/3末\n売上高|11|12",
        {"11": LAST_YEAR, "12": "None..2031-03-31"},
    ),
    "range of names": ("|2029年度～2030年度\n投資額|11", {"11": "2029-04-01..2031-03-31"}),
    "label that lists periods": ("|2029年度、2030年度\n投資額|11", {"11": "None..None"}),
    "label that lists months": (
        "年月|概要\n2001年6月、2001年8月|支店を開設",
        {"支店を開設": "2001-06-01..2001-08-31"},
    ),
    "resolution in brackets": (
        "当事業年度に係る剰余金の配当は次のとおりです。\n\n決議|配当金の総額\n2030年11月19日(取締役会決議)|11",
        {"11": "None..2030-11-19"},
    ),
    "footnote of the table above": (
        "|件数\n加盟店|10\n\n(注)2030年3月末現在の累計\n取得した会社\n\n|資本金\n甲社|11",
        {"11": "None..None"},
    ),
    "lead-in with a date": (
        "2030年3月31日における貸借対照表計上額は、次のとおりです。\n\n|時価\n預金|11",
        {"11": "None..2030-03-31"},
    ),
    "date in a fragment of a wrapped sentence": (
        "(2)【新株予約権等の状況】\n現在(2031年5月31日)に変更された事項は、括弧内に記載\nしています。"
        "\n第2回\n\n新株予約権の数|11個\n払込金額|12円",
        {"11個": "None..2031-03-31"},
    ),
    "days of every year over its name": (
        "|連結会計年度(自4月1日 至3月31日)\n|2030年度\n売上高|11",
        {"11": THIS_YEAR},
    ),
    "share of the flows beside it": (
        "当事業年度の状況\n\n|売上高|構成比\n食品|11|1.2",
        {"1.2": THIS_YEAR},
    ),
    "securities available for sale": (
        "2031年3月31日現在\n売却可能証券の評価損益\n\n|取得原価\n売却可能証券|11",
        {"11": "None..2031-03-31"},
    ),
    "terms of an issue of shares": (
        "処分の概要\n\n(1)払込期日|2031年7月20日\n(2)処分総額|11円",
        {"11円": "None..2031-07-20"},
    ),
    "terms of a buyback": (
        "取得する株式の総数|11株\n取得期間|2031年5月11日～2031年9月30日",
        {"11株": "2031-05-11..2031-09-30"},
    ),
    "deadline in a calendar year": (
        "指標|目標\n比率|2040年までに30%",
        {"2040年までに30%": "None..2040-12-31"},
    ),
    "head count on a year's first day": (
        "|2030年4月1日現在|2031年4月1日現在\n従業員数|11|12",
        {"11": "None..2030-04-01", "12": "None..2031-04-01"},
    ),
    "opening balance as of a year's first day": (
        "|土地\n2030年4月1日現在|11\n取得|12\n2031年3月31日現在|13",
        {"11": "None..2030-03-31", "12": THIS_YEAR},
    ),
    "footnote that dates all results": (
        f"{SUSTAINABILITY}\n\n指標|実績\n排出量|11t\n\n(注)実績は2029年度のものです。",
        {"11t": LAST_YEAR},
    ),
    "footnote that dates some results": (
        f"{SUSTAINABILITY}\n\n指標|実績\n排出量|11t\n\n(注)海外は2029年度の実績です。",
        {"11t": "None..None"},
    ),
    "notes by month of maturity": (
        "(2)【主な資産及び負債の内容】\n\n期日別|金額\n2031年4月|11\n2031年5月|12",
        {"11": "None..2031-03-31"},
    ),
    "target until a year": ("|2032年度までの目標\n事故件数|11", {"11": "None..2033-03-31"}),
    "target for a calendar year": ("|2040年目標\n排出量|11", {"11": "2040-01-01..2040-12-31"}),
    "deadline in a target's cell": (
        f"{SUSTAINABILITY}\n\n指標|目標|実績\n育児休業取得率|2033年3月までに80%|11%",
        {"2033年3月までに80%": "None..2033-03-31", "11%": THIS_YEAR},
    ),
    "column of deadlines": (
        "指標|目標|目標年度\n女性管理職比率|30%|2032年度",
        {"30%": "None..2033-03-31"},
    ),
    "title of targets": (
        "財務目標(2032年度)\n\n|金額\n売上高|11",
        {"11": "2032-04-01..2033-03-31"},
    ),
    "medium-term target under this year's title": (
        "2030年度の業績\n\n|中期経営計画目標|実績\n売上高|11|12",
        {"11": "None..None", "12": THIS_YEAR},
    ),
    "target at the start of the year": ("|2031年3月期目標(期初)\n売上高|11", {"11": THIS_YEAR}),
    "this year's results beside a target's year": (
        "目標|当年度実績\n2041年3月期の排出量を半減|11",
        {"11": THIS_YEAR},
    ),
    "lead-in with a point in time": (
        "2031年4月1日時点の委員は次のとおりです。\n\n|人数\n社外|11",
        {"11": "None..2031-04-01"},
    ),
    "date line over two tables": (
        "2030年3月31日\n金融資産\n\n|総額\n債権|11\n\n金融負債\n\n|純額\n債務|12",
        {"12": "None..2030-03-31"},
    ),
    "interest rate beside two balances": (
        "|前事業年度(2030年3月31日)|当事業年度(2031年3月31日)|平均利率(%)\n借入金|11|12|1.3",
        {"1.3": "None..2031-03-31"},
    ),
    "grant date from an earlier table": (
        "【注記事項】\n(ストック・オプション等関係)\n(1)内容\n\n|第1回|第2回"
        "\n付与日|2027年7月1日|2028年7月3日\n株式数(株)|11|12"
        "\n\n(2)単価情報\n\n|第2回\n付与日における公正な評価単価(円)|13",
        {"13": "None..2028-07-03"},
    ),
    "year in the name of an issue of options": (
        "(2)【新株予約権等の状況】\n\n|2024年度新株予約権Aプラン\n新株予約権の数|11個",
        {"11個": "None..2031-03-31"},
    ),
    "goodwill in the outline of an acquisition": (
        "(企業結合等関係)\n(1)企業結合日\n2030年10月1日\n(2)業績の期間"
        "\n2031年1月1日から2031年3月31日まで\n(3)取得原価及び対価の内訳\n\n現金|11百万円"
        "\n取得原価|12百万円",
        {"11百万円": "None..2030-10-01"},
    ),
    "subsidiaries in the notes": (
        "【連結財務諸表注記】\n30.主要な子会社\n\n名称|議決権の所有割合(%)\n甲社|11",
        {"11": "None..2031-03-31"},
    ),
    "names from the cover": (
        "|前連結会計年度|当連結会計年度\n売上高|11|12",
        {"11": LAST_YEAR, "12": THIS_YEAR},
    ),
    "terms": (
        "回次|第49期|第50期\n決算年月|2030年3月|2031年3月\n売上高|11|12\n総資産額|13|14",
        {"11": LAST_YEAR, "14": "None..2031-03-31"},
    ),
    "lead-in with the year's last day": (
        "2030年3月31日に終了した1年間における取引は次のとおりです。\n\n|金額\n増資|11",
        {"11": LAST_YEAR},
    ),
    "pay that depends on last year's results": (
        "(4)【役員の報酬等】\n2030年3月期の実績から算出します。\n\n|目標|実績\n営業利益|11|12",
        {"12": "None..None"},
    ),
    "pay that depends on this year's results": (
        "(4)【役員の報酬等】\n2031年3月期の実績から算出します。\n\n|目標|実績\n営業利益|11|12",
        {"12": THIS_YEAR},
    ),
    "footnote that dates officers' holdings": (
        "(2)【役員の状況】\n\n氏名|任期(年)|所有株式数(株)\n甲野 一郎|2|11"
        "\n\n(注)所有株式数は、2031年4月30日現在のものです。",
        {"11": "None..2031-04-30", "2": "None..2031-06-25"},
    ),
    "era years": ("|(自 令和12年4月1日⏎至 令和13年3月31日)\n売上高|11", {"11": THIS_YEAR}),
    "a range over two rows": (
        "|当期|前期\n|(自 2030年4月1日|(自 2029年4月1日"
        "\n|至 2031年3月31日)|至 2030年3月31日)\n報酬|11|12",
        {"12": LAST_YEAR},
    ),
    "a year apart from its day": (
        "|3月31日に終了した1年間@1x2\n|2030年|2031年\n売上高|11|12",
        {"11": LAST_YEAR},
    ),
    "as-of line": ("2030年9月30日現在\n\n|従業員数(人)\n灯器|11", {"11": "None..2030-09-30"}),
    "opening and closing balances under last year's heading": (
        "前事業年度(自 2029年4月1日 至 2030年3月31日)"
        "\n\n|資本金\n当期首残高|11\n新株の発行|12\n当期末残高|13",
        {"11": "None..2029-03-31", "12": LAST_YEAR, "13": "None..2030-03-31"},
    ),
    "rows between dated balances, and after them": (
        "|引当金\n2029年4月1日残高|11\n増加|12\n2030年3月31日残高|13\n増加|14\n2031年3月31日残高|15\n流動|16",
        {"11": "None..2029-03-31", "12": LAST_YEAR, "14": THIS_YEAR, "16": "None..2031-03-31"},
    ),
    "quarters from the year's start, and each alone": (
        "当連結会計年度における四半期情報等\n\n(累計期間)|第1四半期|第2四半期\n売上高|11|12"
        "\n\n(会計期間)|第1四半期|第2四半期\n売上高|13|14",
        {"12": "2030-04-01..2030-09-30", "14": "2030-07-01..2030-09-30"},
    ),
    "lead-in sentence": (
        "2030年3月期の影響は次のとおりです。\n\n|売上高\n米国|11",
        {"11": LAST_YEAR},
    ),
    "default period of the section": (
        "4【関係会社の状況】\n\n名称|資本金|当期純利益\n架空損保㈱|11|12",
        {"11": "None..2031-03-31", "12": THIS_YEAR},
    ),
    "stock options": (
        "(2)【新株予約権等の状況】\n\n決議年月日|2020年6月26日|2021年6月25日\n新株予約権の数(個)|16[14]|17",
        {"16": "None..2031-03-31", "[14]": "None..2031-05-31"},
    ),
    "no period is guessed": ("|前事業年度|増減\n売上高|11|12", {"12": "None..None"}),
    "changes between durations": (
        "|前事業年度|当事業年度|増減|前期比(%)\n売上高|11|12|13|14",
        {"13": THIS_YEAR, "14": THIS_YEAR},
    ),
    "changes between instants": (
        "|2030年3月31日|2030年9月30日|増減\n借入金残高|11|12|13",
        {"13": "2030-04-01..2030-09-30"},
    ),
    "ratio to last year": ("|売上高|前期比(%)\n灯器|11|12", {"11": THIS_YEAR, "12": THIS_YEAR}),
    "ratio of a forecast": ("|売上高予想|前期比(%)\n灯器|11|12", {"11": "None..None"}),
    "balance by a caption of carrying amounts": (
        "固定資産の計上額は以下のとおりです。\n\n|前事業年度\n灯台|11",
        {"11": "None..2030-03-31"},
    ),
    "movements in carrying amounts": (
        "無形資産の帳簿価額の増減\n\n|前事業年度\n換算差額|11",
        {"11": LAST_YEAR},
    ),
    "last keyword of a label": (
        "|前事業年度\n利益の持分取込額|11\n負債への振替|12\n保有契約高|13",
        {"11": LAST_YEAR, "12": LAST_YEAR, "13": "None..2030-03-31"},
    ),
    "event in a remark": (
        "|当事業年度\n社債の損益(当第1四半期に交換)|11\n社債の損益(2028年度に取得)|12",
        {"11": THIS_YEAR, "12": THIS_YEAR},
    ),
    "title that starts with a later year": (
        "2031年度 投資計画\n\n|金額\n灯器|11",
        {"11": "2031-04-01..2032-03-31"},
    ),
    "meetings of a board": ("(1)取締役会の活動状況\n\n|出席回数\n甲野|11", {"11": THIS_YEAR}),
    "planned facilities": (
        "3【設備の新設、除却等の計画】\n\n|既支払額\n灯台|11",
        {"11": "None..2031-03-31"},
    ),
    "large holding with a dated report": (
        "(6)【大株主の状況】\n2030年12月5日付で変更報告書が提出され、"
        "2030年11月30日付で以下の株式を保有している旨の報告を"
        "受けています。\n\n|株式数\n甲社|11",
        {"11": "None..2030-11-30"},
    ),
    "a row of ranges": (
        "回次|変則期\n期間|自 2028年3月21日⏎至 2028年6月20日\n売上高|11",
        {"11": "2028-03-21..2028-06-20"},
    ),
    "a range that ends beside the stub": (
        "|(自 2029年4月1日\n費用|至 2030年3月31日)\n賃借料|11",
        {"11": LAST_YEAR},
    ),
    "short years": (
        "|売上高\n12年3月期|11\n29年度|12\n30/3期|13\nFY29|14\n2029(基準年)|15",
        dict.fromkeys(["11", "12", "13", "14", "15"], LAST_YEAR),
    ),
    "parts of named years": (
        "|売上高|純資産\n2030年3月期2Q|11|12\n第49期中|13|14",
        {"11": LAST_HALF, "12": "None..2029-09-30", "13": LAST_HALF},
    ),
    "cumulative quarter": (
        "2030年3月期の業績(2029年4月1日～2030年3月31日)\n\n|売上高\n第2四半期(累計)|11\n通期|12",
        {"11": LAST_HALF, "12": LAST_YEAR},
    ),
    "instalments of a dividend": (
        "@2x1|年間配当金@1x2\n第2四半期末|期末\n2030年3月期|11|12",
        {"11": LAST_YEAR, "12": LAST_YEAR},
    ),
    "dates and names in remarks": (
        "(4)【役員の報酬等】\n\n|報酬\n監査役(2030年6月20日辞任)|11\n削減額(2028年度比)|12"
        "\n2027年度新株予約権|13\n取締役(2030年6月までの在任者)|14\n社外(前事業年度の退任者を含む)|15",
        dict.fromkeys(["11", "12", "13", "14", "15"], THIS_YEAR),
    ),
    "period in the value's cell": (
        "指標|当事業年度\n受診率|98%⏎(※29年度数値)\n資本|2030年3月期 1,200百万円",
        {"98%\n(※29年度数値)": LAST_YEAR, "2030年3月期 1,200百万円": "None..2030-03-31"},
    ),
    "opening balance labelled only by its date": (
        "|2029年4月1日|2030年3月31日|2031年3月31日\n契約負債|11|12|13",
        {"11": "None..2029-03-31", "12": "None..2030-03-31"},
    ),
    "opening balance beside its date": (
        "||株式数\n2030年4月1日|未行使残高|11",
        {"11": "None..2030-03-31"},
    ),
    "transition date": (
        "@2x1|移行日|第49期\n2029年4月1日|2030年3月\n総資産額|11|12",
        {"11": "None..2029-03-31"},
    ),
    "balances and flows under a named year": (
        "|2030年3月期\n資本金|11\n期中平均株式数|12\n会計方針の変更による累積的影響額|13",
        {"11": "None..2030-03-31", "12": LAST_YEAR, "13": "None..2029-03-31"},
    ),
    "asset in a table of losses": (
        "固定資産除却損の内訳\n\n|前事業年度\n無形固定資産|11",
        {"11": LAST_YEAR},
    ),
    "closing months alone in the summary": (
        "1【主要な経営指標等の推移】\n\n決算年月|2030年3月|2031年3月\n売上高|11|12",
        {"11": LAST_YEAR},
    ),
    "irregular year in the summary": (
        "回次|第48期|第49期|第50期\n決算年月|2029年6月|2030年3月|2031年3月\n売上高|11|12|13",
        {"11": "2028-07-01..2029-06-30", "12": "2029-07-01..2030-03-31", "13": THIS_YEAR},
    ),
    "since the year's end": (
        "|株式数(株)\n当期間における取得自己株式|11\n当事業年度前における取得自己株式|12",
        {"11": "2031-04-01..2031-06-25", "12": "None..2030-03-31"},
    ),
    "date of a large holding in a long lead-in": (
        "(6)【大株主の状況】\n甲社が2030年11月20日現在、以下の株式を保有する旨の大量保有報告書が"
        "ありますが、当社として2031年3月31日"
        "現在で実質所有株式数の確認ができません。\n内容は以下のとおりです。\n\n|株式数\n甲社|11",
        {"11": "None..2030-11-20"},
    ),
    "balance under a range, by its caption": (
        "現金の期末残高と貸借対照表の科目との関係\n\n|(自 2029年4月1日 至 2030年3月31日)\n預金|11",
        {"11": "None..2030-03-31"},
    ),
    "change beside a value with its own period": (
        "包括利益|2031年3月期 120百万円|(5.0％)|2030年3月期 100百万円|(7.5％)",
        {"(5.0％)": THIS_YEAR, "(7.5％)": LAST_YEAR},
    ),
    "investment under a named year": (
        "|前事業年度\n関係会社株式|11\n関係会社株式評価損|12",
        {"11": "None..2030-03-31", "12": LAST_YEAR},
    ),
    "balance as the subject of a caption": (
        "セグメント資産の調整額は次のとおりです。\n\n|前事業年度\n消去|11",
        {"11": "None..2030-03-31"},
    ),
    "caption with a flow and a balance": (
        "取引金額及び未決済残高は次のとおりです。\n\n|前事業年度\n|取引金額\n甲野|11",
        {"11": LAST_YEAR},
    ),
    "edge in a clause about holdings": (
        "|前事業年度\n期末に保有している株式の受取配当金|11\n期末に保有している株式|12",
        {"11": LAST_YEAR, "12": "None..2030-03-31"},
    ),
    "acquisition with only its year": (
        "前事業年度(自 2029年4月1日 至 2030年3月31日)\n連結開始時の資産及び負債は次のとおりです。"
        "\n\n|金額\n流動資産|11\n現金|12\n取得のための支出|13",
        {"11": LAST_YEAR, "12": LAST_YEAR, "13": LAST_YEAR},
    ),
    "printed day of an acquisition": (
        "取得日の資産及び負債は次のとおりです。\n\n|2030年10月1日\n流動資産|11",
        {"11": "None..2030-10-01"},
    ),
    "capital of a related party": (
        "前事業年度(自 2029年4月1日 至 2030年3月31日)"
        "\n\n名称|資本金又は出資金|議決権等の所有割合|取引金額\n甲社|11|12|13",
        {"11": "None..2030-03-31", "12": "None..2030-03-31", "13": LAST_YEAR},
    ),
    "annual rent of facilities": (
        "2【主要な設備の状況】\n2031年3月31日現在\n\n名称|帳簿価額|年間賃借料\n灯台|11|12",
        {"11": "None..2031-03-31", "12": THIS_YEAR},
    ),
    "as-of date after the period's date": (
        "|当事業年度⏎(2031年3月31日)⏎2030年3月31日現在\n年金資産の額|11",
        {"11": "None..2030-03-31"},
    ),
    "grant dates": (
        "(ストック・オプション等関係)\n\n決議年月日|2020年7月28日|2021年7月29日\n付与数(株)|11|12",
        {"11": "None..None"},
    ),
    "options dated by their grant": (
        "(ストック・オプション等関係)\n\n|第1回|第2回\n付与数(株)|11|12"
        "\n付与日|2020年7月28日|2021年7月29日",
        {"11": "None..2020-07-28", "12": "None..2021-07-29"},
    ),
    "fair value on an unprinted grant date": (
        "(2)ストック・オプションの規模及びその変動状況\n\n|第1回\n行使時平均株価(円)|11"
        "\n付与日における公正な評価単価(円)|12",
        {"11": THIS_YEAR, "12": "None..None"},
    ),
    "large holdings dated by a column": (
        "保有者|報告義務発生日|保有株券等の数(株)\n甲社|2030年5月15日|11\n乙社|2030年8月2日|12",
        {"11": "None..2030-05-15", "12": "None..2030-08-02"},
    ),
    "date of a large holding before its name": (
        "(6)【大株主の状況】\n大量保有報告書に、甲社が2030年9月23日(報告義務発生日)現在で株式を"
        "保有している旨の記載があります。"
        "\n\n|株式数\n甲社|11",
        {"11": "None..2030-09-23"},
    ),
    "day of an acquisition from its outline": (
        "(企業結合等関係)\n1.企業結合の概要\n(1)企業結合日\n2030年10月1日"
        "\n2.企業結合日に受け入れた資産及び引き受けた負債の額\n\n流動資産|11百万円\n資産合計|12百万円",
        {"11百万円": "None..2030-10-01"},
    ),
    "acquisition with a deemed date": (
        "(企業結合等関係)\n(1)企業結合日\n2030年10月1日(みなし取得日2030年9月30日)"
        "\n(2)企業結合日に受け入れた資産及び引き受けた負債の額\n\n流動資産|11百万円\n資産合計|12百万円",
        {"11百万円": "None..2030-10-01"},
    ),
    "text under a lead-in with a period": (
        "当事業年度の出席状況は次のとおりです。\n\n氏名|出席状況\n甲野|全8回中8回\n乙野|全8回中7回",
        {"全8回中7回": THIS_YEAR},
    ),
    "text as of the filing date": (
        "提出日現在の委員は次のとおりです。\n\n氏名|役職\n甲野|委員長\n乙野|副委員長",
        {"副委員長": "None..2031-06-25"},
    ),
    "range from the year's start to the filing date": (
        "当事業年度の開始日から提出日までの間に、次の書類を提出しております。\n\n書類|件数\n臨時報告書|11",
        {"11": "None..None"},
    ),
    "formula for officers' pay": (
        "(4)【役員の報酬等】\n\n役位|係数\n社長|1.5\n専務|1.2",
        {"1.5": "None..None"},
    ),
    "period in the title of a section": (
        "(1)2029年度の排出量\n算定の範囲は国内です。\n\n|排出量\n燃料|11",
        {"11": LAST_YEAR},
    ),
    "changes in management's analysis": (
        "4【経営者による財政状態、経営成績及びキャッシュ・フローの状況の分析】\n営業利益の増減要因"
        "\n\n|金額\n原価の低減|11",
        {"11": THIS_YEAR},
    ),
    "large holding without a date": (
        "(6)【大株主の状況】\n大量保有報告書がありますが、2031年3月31日現在の実質所有状況は確認でき\n"
        "ません。\n内容は次のとおりです。\n\n|株式数\n甲社|11",
        {"11": "None..None"},
    ),
    "opening balance under the year's last day": (
        "|当事業年度(2031年3月31日)\n期首残高|11\n増減|12\n期末残高|13",
        {"11": "None..2030-03-31", "12": THIS_YEAR, "13": "None..2031-03-31"},
    ),
    "flows under the year's last day": (
        "金融収益の内訳\n\n|2030年3月31日|2031年3月31日\n受取利息|11|12",
        {"11": LAST_YEAR, "12": THIS_YEAR},
    ),
    "attendance of today's members": (
        "2031年6月25日現在の取締役は次のとおりです。\n\n氏名|在任年数|出席回数\n甲野|11|12",
        {"11": "None..2031-06-25", "12": THIS_YEAR},
    ),
    "rows between a resolution and the filing date": (
        "区分|株式数(株)\n取締役会(2030年11月8日)での決議状況|11\n当事業年度における取得自己株式|12"
        "\n提出日現在の未行使割合(%)|13",
        {"12": THIS_YEAR},
    ),
    "term in the name of a meeting": (
        "第45期定時株主総会で決議した上限は次のとおりです。\n\n|金額\n取締役|11",
        {"11": "None..None"},
    ),
    "plan at the year's start": ("|当事業年度\n期初計画の売上高|11", {"11": THIS_YEAR}),
    "term inside a range": (
        "|自 2029年4月1日(第49期)至 2030年3月31日\n売上高|11",
        {"11": LAST_YEAR},
    ),
    "part of the previous table": (
        "2030年9月30日現在\n\n|株式数\n甲信託|11\n\n上記の株式数のうち、信託業務に係る株式数は次の"
        "とおりです。\n\n甲信託|12株\n乙信託|13株",
        {"12株": "None..2030-09-30"},
    ),
    "dates on which other documents were filed": (
        "書類名|提出日\n臨時報告書|2030年7月3日\n訂正報告書|2030年8月1日",
        {"2030年7月3日": "None..None"},
    ),
    "grantees of options": (
        "(2)【新株予約権等の状況】\n\n付与対象者の区分及び人数|取締役 3名\n新株予約権の数|16個",
        {"取締役 3名": "None..None", "16個": "None..2031-03-31"},
    ),
    "consideration with only its year": (
        "前事業年度(自 2029年4月1日 至 2030年3月31日)\n取得日現在における取得対価の公正価値"
        "\n\n|金額\n現金|11\n取得対価の合計|12",
        {"11": LAST_YEAR, "12": LAST_YEAR},
    ),
    "changes after a series of years": (
        "|2029年3月期|2030年3月期|2031年3月期|前年比\n排出量|10|11|12|13",
        {"13": THIS_YEAR},
    ),
    "changes inside a series of years": (
        "|2029年3月期|2030年3月期|増減|2031年3月期\n排出量|10|11|13|12",
        {"13": LAST_YEAR},
    ),
    "payment after the year's end": (
        "当事業年度末日後に確定した支払額は次のとおりです。\n\n種類|支払日|金額\n甲債|2031年4月9日|11",
        {"11": "None..2031-04-09"},
    ),
    "start of a range alone": ("|件数\n自 2030年10月1日|11", {"11": "None..None"}),
    "year with a stray space": (
        "|(自 2029年4月1日 至 203 0年3月31日)\n売上高|11",
        {"11": LAST_YEAR},
    ),
    "changes beside this year alone": ("|当期|前期比\n売上高|11|12", {"12": THIS_YEAR}),
    "shares left to buy at the year's end": (
        "区分|株式数(株)\n残存決議株式の総数及び価額の総額|11\n当事業年度の末日現在の未行使割合(%)|12",
        {"11": "None..2031-03-31", "12": "None..2031-03-31"},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_periods(facts, name):
    sketch, expected = CASES[name]
    actual = {text: f"{f.period_start}..{f.period_end}" for text, f in facts(sketch).items()}
    assert {text: actual.get(text) for text in expected} == expected


def test_period_name_has_no_dates_without_cover(read):
    (fact,) = read("|当事業年度\n売上高|11", cover="")._.ufo_facts
    assert (fact.period_start, fact.period_end) == (None, None)


@pytest.mark.parametrize(
    "cover",
    [
        "<p>【会社名】架空灯台</p><p>【事業年度】第50期(自 2030年4月1日 至 2031年3月31日)</p>",
        "<p>【会社名】架空灯台</p><p>【中間会計期間】第50期中(2030年4月1日～ 2030年9月30日)</p>",
        "<p>2031年3月期 第1四半期決算短信</p><p>上場会社名 架空灯台 上場取引所 東</p>",
    ],
)
def test_cover_gives_company_and_fiscal_year(read, cover):
    filing = read("本文", cover=cover)._.ufo_filing
    assert filing.company == "架空灯台"
    assert filing.fiscal_year_start == datetime.date(2030, 4, 1)
    assert filing.fiscal_year_end == datetime.date(2031, 3, 31)


def test_formula_for_pay_has_no_period_although_it_describes_results(facts):
    actual = facts("(4)【役員の報酬等】\n\n項目|配分割合|指標\n短期|30％|売上高⏎・当期実績値")
    assert actual["30％"].period_end is None


def test_wrapped_note_on_large_holding_is_no_heading(facts):
    lines = [
        "３．2031年２月５日（報告義務発生日：2031年１月30日）に、架空あおぞらアセットマネジメント",
        "株式会社から、大量保有に関する変更報告書が提出されております。",
    ]
    text = "\n".join(["(6)【大株主の状況】", *lines])
    fact = facts(f"{text}\n\n名称|保有株式数(株)\n甲社|11")["11"]
    assert (fact.section, str(fact.period_end)) == (("大株主の状況",), "2031-01-30")
    assert fact.caption.startswith("2031年2月5日")
    assert fact.caption.endswith("提出されております。")
