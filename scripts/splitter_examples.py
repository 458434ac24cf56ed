"""Model-written sentences with the stops that GUM has too few of. Braces hold alternatives."""

import re
from random import Random

from coherence_eval_plugins.engines.splitting.word_lists import KINDS

_SLOTS = {
    kind.replace(" ", "_"): "|".join(word.title() for word in KINDS if KINDS[word] == kind)
    for kind in ("title", "numbered", "cited")
} | {
    "name": "Okafor|Brandt|Reyes|Young|Baker|Hill|Lindqvist|White|Tanaka|Long|Marsh|Price|Stone",
    "letter": "A|B|C|D|E|F|G|H|J|K|L|M|N|P|R|S|T|V|W|X",
    "n": "2|7|14|36|118|240|905|1204|1987|2016",
    "land": "U.S|U.K|U.N|E.U|U.S.A|U.S.S.R|D.C|N.Y|L.A|U.A.E",
    "firm": "Inc|Ltd|Co|Corp|Bros",
    "measure": "ft|oz|lbs|hrs|yrs|tsp|tbsp|in|min|gal|a.m|p.m",
}

TEMPLATES = """
The cargo was bound for the {land}.
The firm opened an office in the {land}. {last|in the|after a|for one} year.
A {land}. {Navy|Embassy|Treasury|District|Marshals|Open|Postal|Forest|Geological} team came.
The {land}. {and|has|is|was|said|market|economy|ambassador|team} stayed out of the talks.
The {land}. {President|Secretary|Ambassador|Senator} {name} spoke for an hour.
It dates from {n} {B.C|A.D|B.C.E}.
Both of them hold {a B.A|an M.D|an M.Sc|a Ph.D}.
Their {B.A|M.D|M.Sc|Ph.D}. {was|thesis|students|in law} came later.
The ferry sails at {6|11|7:40} {a.m|p.m|A.M|P.M}.
The ferry sails at {6|11|7:40} {a.m|p.m}. {daily|and returns|on weekdays|(noon there)}.
It began at {6|11|7:40} {a.m|p.m}. {Friday|Sunday|GMT|EST|Eastern time|Moscow time|Central}.
It ended at {6|11|7:40} {a.m|p.m}. {Monday|Tuesday|UTC|CET|Pacific time|Local Time|June 4}.
The {plan|option|gate|vitamin|appendix|group|type} that won was {plan|option|type|group} {letter}.
They compared {plan|option|vitamin|group|type} {letter}. {with|and|to} the others.
The essay was given a {letter}.
The road runs from there to {letter}.
{She knew it better than|Nobody was as glad as|So am|Neither could} I.
The deed names {letter}. {name} and {Anna|Paul|Omar} {letter}. {name} as owners.
{letter}. {letter}. {name} wrote to {title}. {letter}. {name} about it.
They thanked {title}. {name} and {title}. {title}. {name} for the loan.
The swabs grew {letter}. {albicans|subtilis|elegans|difficile|major} overnight.
The patent went to {name} {firm}.
{name} {firm}. {sold|and its owner sold|has sold|will sell|acquired} the plant.
{name} {firm}. {Chairman|President|Chief Executive} {name} resigned.
{name} {firm}. {CEO|Boston|Europe|Holdings|Treasurer|Vice President} was named too.
It is at {name} Jr. {High|Boulevard|Day|Park|Elementary} now.
The prize went to {Paul|Omar} {name} {Jr|Sr}.
The shop stocks nails, rope, glue, etc.
Nails, rope, etc. {are|were|can be|and glue are} kept upstairs.
This was shown by {name} et al.
{name} et al. {(1998) |[2004] |2011 ||}{showed|report|did not find|argue} the same.
It took {n} {measure}.
It took {n} {measure}. {of|to get|and|per|in all for|more than} the rest.
The figure is in {numbered}. {n} of the report.
It is given in {fig|eq|vol|pp|p|no|ch|sec|art|approx|ca|c}. {n} as well.
The list is in {numbered}. {IV|II|S1|A2} below.
It holds {approx|ca|est}. {ten|half of the|forty|twelve} litres.
The {mgmt|mktg|freq|qty|amt|prev|dev|Eng|Mktg|Acct|orig|abbr}. {report|figure|was|of it} fell.
Some towns, {e.g|i.e|cf|viz}. {name}, {e.g|i.e}. {the|The|those|12} ports, grew.
The match was {name} {v|vs}. {name|The City|United} again.
The bank is on {Mill|High|Union} {St|Ave|Rd|Blvd}.
The {Mill|High|Union} {St|Ave|Rd}. {branch|bridge|Bridge|and} is shut.
They sailed from St. {name} to Mt. {name}.
{He said no|The vote was no|We were told no|No}.
They {came in|sat|gave in|stood in the sun|studied art|paid the max|were fed|felt ill|met the rep}.
They {went to the pub|took the bus|ran the lab|lost the pen|went to mass|said I am|saw the app}.
She grew up in {Salem, Ore|Macon, Ga|Fresno, Calif|Erie, Pa|Lowell, Mass}.
The mayor of {Salem, Ore|Macon, Ga|Erie, Pa}. {said|and|has} nothing.
It follows {name} v. {name}, {n} {letter}. {cited}. {2d|3d|4th} {n} ({cited}. {cited}. {n}).
See {n} {letter}. {Ct|Ed|Rep}. {n}, {n} ({letter}.{letter}. {cited}. {n}).
The motion rests on {cited}. {letter}. {cited}. {letter}. {n}{(a)|(c)(2)|}.
The duty is in {cited}. {cited}. {Code|Law|Laws|Rules|Ann.|Proc.|Act} {§|§§|ch.|tit.|art.} {n}.
It is barred by {n} {U.S.C|C.F.R|U.S.C.A|U.S|N.E|A.L.R}. {§ |§§ ||}{n}.
It appeared in {letter}. {cited}. {cited}. {n} and {cited}. {letter}. {Rev|No|Ed}. {n}.
The file is {budget|Draft|index|IMG_204|my_list|Summary}.{PDF|DOCX|JPG|XLS|HTML|PY|MP3} now.
It runs on {VB.NET|ADO.NET|Socket.IO|Web.API|the .NET stack|a .ZIP file|java.util.List}.
It calls {os.Open(name)|Math.Round(x)|app.Models.User|Plan.Old.txt|obj.Run()} first.
Write to {jo.Marsh@example.com|www.Example.com|example.com/find?Q=2|example.com/a.Html}.
The firm is run by {letter}.{letter}. {name} and {letter}.{name}.
They saw {Mr|Dr|Mrs|St|Prof}.{name} there.
{Jeopardy|Wham|Oklahoma|Mamma Mia}! {was|is|ran|and the rest} on all week.
{We waited|It was too quiet|And then|Maybe not}{...|…| ...}
It was{...|…| ...} {odd|a long way|not what I meant|the end}.
"It is{...|…}" {she sighed|the man went on|he began}.
{1|2|3|7|12|2.1}. {Mix|Open|The|Results|Check|We|Baking} {is next|the lid|comes last}.
{Was it late?|Look at that!|Who knew?|What a day!}
The count stood at {n}.
They had {soup|figs|tacos|naps|bunks|socks|kites|jam|a nap|a cab|a mop}.
"{Who is it|Can we go|Why not}?" {name|I|Mother|the man|she} {asked|said|called|whispered}.
"{Who is it?|Can we go?|Look out!|Never!}"
"{It is late|We are done}." {said Reyes|says Hill|he said|she says}.
The {Chap|Vol|Ch}. {IV|XVI|II} was lost.
"{Look out|Never|Come back}!" {name|I|Father|the boy|he} {shouted|said|cried|yelled}.
""".strip().splitlines()

OPENINGS = [
    "{name} {knew|had seen it|was not sure}.",
    "{iPods|eBooks|iOS updates|mRNA tests|eBay fees|pH strips|iTunes cards} were cheap that year.",
    "{12|340|2004|60%} {was|of them were} too many.",
]


def fill(template: str, random: Random) -> str:
    def choose(slot: re.Match[str]) -> str:
        chosen = random.choice(slot[1].split("|"))
        return random.choice(_SLOTS[chosen].split("|")) if chosen in _SLOTS else chosen

    return re.sub(r"\{(.*?)\}", choose, template)
