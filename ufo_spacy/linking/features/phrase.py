"""Features of a phrase, independent of any table."""

import numpy as np

from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.linking.phrases.batch import PhraseBatch
from ufo_spacy.util.arrays import Features
from ufo_spacy.util.patterns import match_patterns

# Each pattern is a feature, and is searched in one part of the phrase's sentence.
_PATTERNS = {
    "phrase": {
        "date": r"\d年|\d月",
        "period": r"年度|第\d+期|[前当]期|月期",  # 年度: fiscal year
        "previous": r"前(連結|事業|期|年)",
        "current": r"当(連結|事業|期末|年)|^当期$",
        "percent": r"%|ポイント",
        "compound": r"及び|並びに|および|、",  # 及び: and
        "genitive": r"の",
        "breakdown": r"内訳|明細|状況|内容|増減|推移|情報|調整",  # words for a whole table
        "has_digits": r"\d",
        "names_brackets": r"括弧|外数|内数|内書|外書|\(\)|\[\]|臨時",  # 外数: a separate count
    },
    "sentence_start": {
        "starts_sentence": r"^.{0,4}$",
        "in_note": r"^(\(注|※|\*|注)",
        "after_numbering": r"^\(?\w{1,2} ?[).]$",
    },
    "before": {
        "previous_before": r"前(連結|事業|期|年)",
        "current_before": r"当(連結|事業|期末|年)",
        "refers_back": r"上記|上表",  # the above
    },
    "preceding": {
        "quoted": r"[「『]$",
        "after_previous": r"前(連結|事業|期|年).{0,8}$",
        "after_comparison": r"(比べ|比較し|比|同)て?、?.{0,14}$",  # 比べ: compared with
        "after_and": r"(及び|並びに|および|」、|・)「?$",
        "after_genitive": r"(の|における|に係る)「?$",
    },
    "after": {
        "ends_line": r"^.{0,2}$",
        "is_topic": r"^」?(について|に)?は",
        "is_person": r"^氏",
        "modifies": r"^」?(の|に係る|に関する)",
        "changes": r"^.{0,10}(増|減)",
        "is_compared": r"^(に比べ|と比較|から)",
        "is_included": r"含(ま|め|み|ん)",
        "before_and": r"^」?(及び|並びに|および|、|・)",
        "names_column": r"^」?の?欄",  # 欄: column
        "before_marker": r"^\(.{0,3}(注|※)",
    },
}


def compute_phrase_features(batch: PhraseBatch) -> Features:
    contexts = batch.contexts
    parts = {
        "phrase": batch.keys,
        "sentence_start": [to_half_width(context.before[:8]).strip() for context in contexts],
        "before": [context.before for context in contexts],
        "preceding": batch.preceding_texts,
        "after": [to_half_width(context.after).strip() for context in contexts],
    }
    features = {
        name: flags
        for part, patterns in _PATTERNS.items()
        for name, flags in match_patterns(patterns, parts[part]).items()
    }
    amounts = batch.amounts
    precision = [float(abs(amount.value) / amount.step) + 1 if amount else 1 for amount in amounts]
    return {
        **features,
        "length": np.log1p([len(key) for key in batch.keys]) / 2,
        "sentence_length": np.log1p([len(c.before) + len(c.after) for c in contexts]) / 4,
        "first_sentence": np.array([not context.earlier for context in contexts]),
        "in_heading": np.array([context.in_heading for context in contexts]),
        "introduces_table": batch.introduces_table,
        "only_period": batch.is_period,
        "is_marker": batch.is_marker,
        "is_amount": np.array([amount is not None for amount in amounts]),
        "precision": np.log10(precision) / 4,
        "has_other_amounts": np.array([bool(mentions.others) for mentions in batch.mentions]),
        "is_explained": batch.is_explained,
    }
