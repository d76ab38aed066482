import pytest


@pytest.fixture
def write_source(tmp_path):
    """Write bytes or text as a file, or a dict of them as a directory."""

    def write_path(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            for inner, inner_content in content.items():
                write_path(f"{name}/{inner}", inner_content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_path
