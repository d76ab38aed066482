"""The declaration of a dataset: its row type, and where its tables are."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from msgspec import Struct

from ufo_spacy.datasets.fields import Computed, Field
from ufo_spacy.datasets.source import SectionPattern, SourceRow, SourceSection, SourceTable


class Row(Struct, frozen=True, kw_only=True):
    """Base of a dataset's rows. A subclass annotates each field with its specification.

    `filing` identifies the filing, and `cell_ids` are the cells that the row was read from.
    """

    filing: str | None = None
    cell_ids: tuple[str, ...] = ()


class DeclaredField(Struct, frozen=True):
    """A field of a row type. It `is_required` unless its type allows None."""

    name: str
    spec: Field
    is_required: bool
    is_integer: bool

    @property
    def column(self) -> Field | None:
        """The specification that selects the field's cells."""
        return self.spec.source if isinstance(self.spec, Computed) else self.spec


class Dataset[R: Row](Struct, frozen=True, dict=True):
    """A declaration that `extract_dataset` reads. Patterns are regular expressions.

    Attributes:
        name: The name in messages and file names.
        row_type: The subclass of `Row` that declares the fields.
        section: Matches the headings above a table, joined with ">". Or a predicate on them.
        table: Matches a column label of the dataset's tables. If it matches a row label
            instead, the table is transposed: each of its columns is a row.
        subject: Matches the start of a row's name. If it matches several column labels and no
            row label, the table is transposed, and if it matches a row label, it is not.
        exclude: Matches a column label of the tables that are ignored.
        per_value: Makes a row of each fact that has all required fields.
        group: Returns the source rows of a table, in place of `table` and `per_value`.
        keep_total: Returns whether a total is kept as a row.
        fallback: Returns the rows that a section states in its text, if its tables give none.
        is_mandatory: Warns if the section has a table with numbers but gives no row.
        until: Matches a line after the first table, from which on tables are ignored.
        heading: Matches a row that heads the rows below it.
        skip: Matches the key of a row that is left out, such as "and 30 others".
        overlap: Matches the key of a row that is a part of the others if the total says so.
        where: Returns whether to keep a row.
        order: A sort key for the tables, where some take precedence.
        merge_by: A key function. Rows with equal keys are merged, unless their numbers conflict.
        unique_by: A key function. Of the merged rows with equal keys, only the first is kept.
    """

    name: str
    row_type: type[R]
    section: SectionPattern
    table: str = ""
    exclude: str | None = None
    per_value: bool = False
    is_mandatory: bool = False
    until: str | None = None
    heading: str | None = None
    skip: str | None = None
    where: Callable[[SourceRow], bool] | None = None
    order: Callable[[SourceTable], Any] | None = None
    unique_by: Callable[[R], Hashable] | None = None
    merge_by: Callable[[R], Hashable] | None = None
    group: Callable[[SourceTable], list[SourceRow]] | None = None
    overlap: str | None = None
    keep_total: Callable[[SourceRow], bool] | None = None
    fallback: Callable[[SourceSection], Iterable[R]] | None = None
    subject: str | None = None

    def __post_init__(self) -> None:
        if not self.fields:
            raise TypeError(f"{self.row_type.__name__} must declare at least one field.")

    @cached_property
    def fields(self) -> dict[str, DeclaredField]:
        """The fields that `row_type` declares, by name."""
        fields = {}
        for name, hint in get_type_hints(self.row_type, include_extras=True).items():
            if name in Row.__struct_fields__:
                continue
            if get_origin(hint) is not Annotated or not isinstance(get_args(hint)[1], Field):
                raise TypeError(
                    f"{self.row_type.__name__}.{name} must be annotated with a field"
                    ' specification, as in Annotated[str, Text("氏名")].'
                )
            value_type, spec = get_args(hint)[:2]
            types = get_args(value_type) or (value_type,)
            fields[name] = DeclaredField(name, spec, type(None) not in types, int in types)
        return fields
