import io
import os

import pytest

from rsttree.errors import RstError
from rsttree.files import decode, read_lines, read_text, write_atomically

TEXT = "It cost £5,\r\nwhich “naïve” buyers paid.\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_comes_back_with_its_line_ends_and_no_mark(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(TEXT.encode(encoding))
    assert read_text(tmp_path / "a.txt") == TEXT


def test_chinese_windows_text_is_recognised():
    assert decode("下雨了，我们走了。".encode("gb18030")) == "下雨了，我们走了。"


def test_an_encoding_can_be_named():
    assert decode("дождь".encode("cp1251"), "cp1251") == "дождь"


@pytest.mark.parametrize(
    "data, encoding, problem",
    [
        (b"%PDF-1.7\nstream", None, "a.txt: this is a PDF"),
        (bytes(range(256)), None, "a.txt: this is a binary file"),
        (b"caf\xe9", "utf-8", "byte 3 is not valid utf-8"),
        (b"text", "klingon", "no encoding 'klingon'"),
    ],
)
def test_what_is_not_text_is_refused_by_name(tmp_path, data, encoding, problem):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(RstError, match=problem):
        read_text(tmp_path / "a.txt", encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_stream_is_decoded_right_however_late_its_first_accent_comes(encoding):
    data = ("plain words\r\n" * 30_000 + "a naïve café\r\n").encode(encoding)
    assert list(read_lines(io.BufferedReader(io.BytesIO(data))))[-1] == "a naïve café\n"


def test_a_line_in_another_encoding_garbles_no_other():
    data = "a naïve café\n".encode() + "a naïve café\n".encode("cp1252")
    assert list(read_lines(io.BufferedReader(io.BytesIO(data)))) == ["a naïve café\n"] * 2


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_atomically(tmp_path / "new" / "a.txt", "old\n")
    with pytest.raises(UnicodeError):
        write_atomically(tmp_path / "new" / "a.txt", "\ud800")
    assert [path.read_text() for path in (tmp_path / "new").iterdir()] == ["old\n"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(tmp_path / "pipe", "text")
        assert reader.read() == b"text"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["<rst>a naïve café</rst>", '{"text": "a naïve café"}'])
def test_xml_and_json_need_not_be_utf8(text, encoding):
    assert decode(text.encode(encoding)) == text
