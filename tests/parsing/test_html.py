import pytest

from deskwren.parsing.html import html_to_text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One &amp;\n <b>t</b>wo</p>\n<p>Three<br>four</p>", "One & two\n\nThree\nfour"),
        ("Send:<ul>\n<li><p>a photo</p></li><li>the box</li></ul>", "Send:\n- a photo\n- the box"),
        ("<style>p{}</style><!-- hidden --><img src='a.png'><script>x()</script>", ""),
        ("<a href='https://example.org/t/1'>Track it</a>", "Track it (https://example.org/t/1)"),
        ("<a href='mailto:ana@example.org'>ana@example.org</a>", "ana@example.org"),
        (
            "<table><tr> <th>Size</th> <th>cm</th></tr><tr><td>S</td><td>90</td></tr></table>",
            "Size | cm\nS | 90",
        ),
        ("<table><tr><td>S<br>slim</td><td>90<br>to 95</td></tr></table>", "S slim | 90 to 95"),
        ("<table><tr><td>Dear Ana,<br>it left today.</td></tr></table>", "Dear Ana,\nit left today."),
        ("<pre>a\nb</pre>c\nd", "a\nb\n\nc d"),
        pytest.param("<span>" * 3000 + "deep", "deep", id="deep"),
    ],
)
def test_html_reads_as_it_is_shown(html, text):
    assert html_to_text(html) == text
