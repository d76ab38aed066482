"""Builders of invented pages, directories and ZIPs for the tests of `filings`."""

import io
import zipfile
from email.message import EmailMessage

STEM = "jpcrp030000-asr-001_X00000-000_2031-03-31_01_2031-06-26"


def make_page(text, head=""):
    return f"<html><head>{head}</head><body><p>{text}</p></body></html>"


def make_manifest(*instances):
    lists = ("".join(f"<ixbrl>{name}</ixbrl>" for name in names) for names in instances)
    return "<manifest>" + "".join(f"<instance>{x}</instance>" for x in lists) + "</manifest>"


def make_edinet_files(stem=STEM):
    names = [f"{number}_{stem}_ixbrl.htm" for number in ("0000000", "0101010", "0105010")]
    pages = dict(zip(names, map(make_page, ["表紙", "概況", "経理△１"]), strict=True))
    return {
        **{f"XBRL/PublicDoc/{name}": html for name, html in reversed(pages.items())},
        "XBRL/PublicDoc/manifest_PublicDoc.xml": make_manifest(names),
        "XBRL/PublicDoc/images/001.png": b"\x89PNG",
        "XBRL/AuditDoc/jpaud_ixbrl.htm": make_page("監査"),
    }


TEXT = "表紙\n概況\n経理△１"


def make_zip(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def add_prefix(directory, files):
    return {f"{directory}/{name}": content for name, content in files.items()}


def make_mhtml():
    message = EmailMessage()
    message.set_content(make_page("売上高△５"), subtype="html", cte="quoted-printable")
    message.add_related(b"\x89PNG", "image", "png")
    return message.as_bytes()


FRAMESET = '<html><frameset><frame src="book.files/sheet1.htm"></frameset></html>'
ONE_PAGE = make_zip({"a.htm": make_page("本文" * 50)})
RELEASED_VIEWER = make_page(
    "本文",
    """<meta http-equiv="Content-Security-Policy"
    content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-AAAA'">""",
)
