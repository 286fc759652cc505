"""Roll20's chat archive, saved as a web page."""

from tests.importers.support import headlines, previewed
from tests.support.driver import write


def inline(formula, face, total):
    working = f"(<span class=&quot;basicdiceroll&quot;>{face}</span>)+2"
    return f'<span class="inlinerollresult" title="Rolling {formula} = {working}">{total}</span>'


ARCHIVE = f"""<!DOCTYPE html><div class="content">
<div class="message rollresult" data-messageid="-a"><span class="tstamp">May 2, 2025 7:10PM</span>
<span class="by">Wren:</span><div class="formula">rolling 2d20kl1</div>
<div class="formula formattedformula"><div class="dicegrouping">(
<div class="diceroll d20 dropped"><div class="didroll">12</div>+</div>
<div class="diceroll d20"><div class="didroll">9</div></div>)</div></div>
<div class="rolled">9</div></div>
<div class="message general" data-messageid="-b"><div class="sheet-rolltemplate-simple"><div>
<div class="sheet-adv"><span class="sheet-grey">{inline("1d20cs>20+2[DEX]", 4, 6)}</span></div>
<div class="sheet-adv"><span>{inline("1d20cs>20+2[DEX]", 15, 17)}</span></div></div>
<div class="sheet-label">STEALTH <span>(2)</span></div></div></div>
<div class="message general" data-messageid="-c">DC {inline("(11)+2", 11, 13)}</div>
<div class="message private" data-messageid="-d"><span class="by">(From Pell):</span>
{inline("1d8+2", 3, 5)}</div></div>"""


def test_a_roll20_archive_keeps_faces_speakers_and_whispers(table):
    assert previewed(table, "archive.html", ARCHIVE) == [
        "Wren rolls 2d20kl1: 9 (dropped 12 on a d20, 9 on a d20).",
        "Wren rolls Stealth: 17 (dropped 4 on a d20, 15 on a d20).",
        "Pell rolls 1d8+2: 5 (3 on a d8).",
    ]
    assert headlines(table, "--players")[2] == "The GM rolls in secret."
    again = table.json(f"import {write('later.htm', ARCHIVE)}")
    assert (again["already"], again["skipped"][0]["line"], again["unit"]) == (3, 3, "message")
