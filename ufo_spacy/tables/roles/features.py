"""Input features of the role model: the shape of a cell's text, and its position."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ufo_spacy.japanese.normalization import normalize_for_matching
from ufo_spacy.tables.cell_arrays import Axis, CellArrays
from ufo_spacy.util.arrays import Features, Ints, factorize_items, stack_features
from ufo_spacy.util.ngrams import encode_code_points
from ufo_spacy.util.patterns import match_patterns

_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_AFFIX_LENGTH = 16

# Searched in a cell's text shape. Saved weights depend on these patterns, so they are separate
# from the parsers in `japanese`, and they need not be exact.
# A scale and a unit, such as 百万円 (million yen).
_UNIT = r"(?:百万|千|十?億|兆|万)?(?:円|株|%|倍|人|名|ドル|個|件|回|単元|m2|km|トン|台)"
SHAPE_PATTERNS = {
    "number": r"^(※[0,※]*)?[(\[〔]?[△▲+−-]?0[0,.]*[)\]〕]?$",
    "amount": rf"0{_UNIT}",
    "dash": r"^[(\[]?[-−―‐—–─ー]+[)\]]?$",
    "date": r"0年0+月|0000[./]0",
    "period": r"[前当].{0,6}(年度|期)|第0+(期|四半期)|0年度|0月期",  # 前期: the previous term
    # Nothing but a period, whereas 当期増加額 (increase this term) is a measure.
    "only_period": r"^(?=.*[年期])"
    r"[0()前当々第連結会計事業年度期末首四半月日自至からまで現在平成令和~]+$",
    "term": r"0(年|ヶ月|カ月|日)(以内|超|以上|未満)",  # 0年以内: due within so many years
    "balance": r"期首|期末|残高|現在",  # opening, closing, balance, as of
    "movement": r"増加|減少|取得|売却|処分|償却|振替|変動|換算|戻入",  # 増加: increase
    "comparison": r"増減|[前同].{0,4}比|差額",  # 増減: change
    "unit_note": r"単位",
    "unit": rf"^\(?{_UNIT}\)?$",
    "ends_in_unit": rf".\({_UNIT}\)$",
    "only_amount": r"^(金額|構成比|百分比|比率)(\(.*\))?$",  # 金額: amount, 構成比: share
    "total": r"(合計|小計|^計)$",
    "other": r"^その他.{0,4}$",
    "company": r"株式会社|\(株\)|銀行$|Ltd|Inc|Corp|LLC|GmbH|会社$",
    "place": r"[都道府県].{1,5}[市区町]|^(日本|米国|中国|欧州|アジア|北米|米州|国内|海外)",
    "segment": r"(事業|部門|セグメント|業)$|^(調整額|全社|消去)",  # 事業: business
    "officer": r"取締役|監査役|執行役|役員",  # director, auditor, officer
    "security": r"(株式|社債|債券?|証券|予約権|株|取引|スワップ|予約)(\(.*\))?$",  # 株式: shares
    "property": r"建物|土地|機械|工具|備品|仮勘定|のれん|ソフトウ|車両",  # 建物: buildings
    "equity": r"資本金|剰余金|自己株式|持分|包括利益|株主資本",  # 資本金: share capital
    "account": r"(金|資産|負債|債権|債務)(\(.*\))?$",  # 借入金: borrowings
    "income": r"(高|益|損失|費|費用|収入|原価|フロー)(\(.*\))?$",  # 売上高: sales
    "measure": r"(額|率|数|価格|時価|価値|割合|面積)(\(.*\))?$",  # 額: amount, 率: rate
    # The header of a column of labels, such as 区分 (kind) and 銘柄 (issue).
    "stub": r"^(区分|種類|銘柄|名称|氏名|回次|決議)|(の名称|の種類|名|区分)$",
    "item_stub": r"^(項目|科目|勘定科目)$",
    "field": r"(内容|摘要|目的|理由|方法|所在地|住所|年月日?|期間|日|期限|概要)$",  # 内容: details
    "note": r"※|\(注|\*",
    "sentence": r"。",
    "bracketed": r"^\(.*\)$",
    "numbered": r"^(\(?0+[).]|0[^0,.年月\n])",
}
# Ranges of code points.
_SCRIPTS = {
    "digits": ("0", "0"),
    "hiragana": ("ぁ", "ん"),
    "katakana": ("ァ", "ー"),
    "kanji": ("一", "龥"),
    "latin": ("A", "z"),
}


def make_text_shape(text: str) -> str:
    """Return the start and the end of the normalized text, with every digit replaced by 0."""
    shape = normalize_for_matching(text)
    if len(shape) > 2 * _AFFIX_LENGTH:
        shape = shape[:_AFFIX_LENGTH] + shape[-_AFFIX_LENGTH:]
    # Bytes translate several times as fast as text.
    return shape.encode().translate(_DIGITS_TO_ZERO).decode()


def _compute_script_shares(shapes: Sequence[str]) -> Features:
    codes, shape_index = encode_code_points(shapes)
    lengths = np.maximum(np.bincount(shape_index, minlength=len(shapes)), 1)
    return {
        name: np.bincount(shape_index, (codes >= ord(first)) & (codes <= ord(last)), len(shapes))
        / lengths
        for name, (first, last) in _SCRIPTS.items()
    }


def compute_position_features(axis: Axis, prefix: str) -> Features:
    member_counts = np.diff(axis.members.indptr)[axis.line]
    return {
        **{f"{prefix}_{position}": axis.position == position for position in range(3)},
        f"{prefix}_last": axis.position + axis.span == axis.size,
        f"{prefix}_log": np.log1p(axis.position) / 2,
        f"{prefix}_share": axis.position / axis.size,
        f"{prefix}_count": np.log(axis.size) / 2,
        f"{prefix}_spans": axis.span > 1,
        f"{prefix}_span_share": axis.span / axis.size,
        f"{prefix}_first_filled": axis.first_cells == np.arange(len(axis.first_cells)),
        f"{prefix}_members": np.log(member_counts) / 2,
        f"{prefix}_alone": member_counts == 1,
    }


class CellFeatures(NamedTuple):
    """`shape` has a value for each of the distinct `shapes`, and `layout` one for each cell."""

    shapes: list[str]
    shape_index: Ints
    shape: Features
    layout: Features

    def to_matrix(self, names: Mapping[str, Sequence[str]]) -> NDArray[np.float32]:
        shape_matrix = stack_features(self.shape, names["shape"])[self.shape_index]
        return np.hstack([shape_matrix, stack_features(self.layout, names["layout"])])


def compute_cell_features(arrays: CellArrays) -> CellFeatures:
    texts, text_index = factorize_items([cell.text for cell in arrays.cells])
    shapes, shape_index_of_text = factorize_items(map(make_text_shape, texts))
    shape_index = shape_index_of_text[text_index]
    lengths = np.array([len(text) for text in texts])[text_index]
    line_counts = np.array([text.count("\n") + 1 for text in texts])[text_index]
    _, duplicate_group, duplicate_counts = np.unique(
        arrays.table * len(texts) + text_index, return_inverse=True, return_counts=True
    )
    is_nested = np.array([table.parent is not None for table in arrays.tables])
    shape = {**match_patterns(SHAPE_PATTERNS, shapes), **_compute_script_shares(shapes)}
    is_figure = (shape["number"] | shape["dash"])[shape_index]
    layout = {
        "is_figure": is_figure,
        "row_figures": arrays.rows.compute_mean(is_figure),
        "col_figures": arrays.cols.compute_mean(is_figure),
        "after_figure": arrays.rows.find_leading_cells(is_figure, 1)[:, 0] >= 0,
        "under_figure": arrays.cols.find_leading_cells(is_figure, 1)[:, 0] >= 0,
        "indented": np.array([cell.indent for cell in arrays.cells]).clip(0, 40) / 20,
        **compute_position_features(arrays.rows, "row"),
        **compute_position_features(arrays.cols, "col"),
        "length": np.log1p(lengths) / 3,
        "lines": np.log(line_counts) / 2,
        "only_a_table": lengths == 0,
        "repeated": duplicate_counts[duplicate_group] > 1,
        "nested": is_nested[arrays.table],
    }
    return CellFeatures(shapes, shape_index, shape, layout)


def list_feature_names() -> dict[str, list[str]]:
    features = compute_cell_features(CellArrays([]))
    return {"shape": list(features.shape), "layout": list(features.layout)}
