"""Model-written sentences of the kinds that splitters get wrong. None is in the training data.

A | stands for the space between two sentences, and <> for a boundary without a space.
"""

# ruff: noqa: E501, RUF001
import re

KINDS = {
    "lower-case starts": [
        "Our farm is small.|we keep six goats.|they eat everything.|The hay comes in June.",
        "i think school should start later.|students are tired.|do you agree?|i do!|it helps.",
        "The tablet froze.|macOS would not start.|iPads rarely do that.|eBay sold it.",
        "The water was tested.|pH was normal.|mRNA was not found.",
        "He bought pears, plums, etc. and went home.|It was late.",
        "It weighs approx. five kilos.|The box is 3 ft. long and 2 in. wide.",
        "She waited... and then she left.|Nobody saw her.",
        '"Is it far?" she asked.|"Not very!" he said.',
        "Yahoo! bought the firm.|It paid cash.",
        "We saw E. coli and S. aureus in the dish.|Both grew.",
        "Acme Inc. makes anvils.|Smith et al. found no flaw in them.",
    ],
    "initials and abbreviations": [
        "He was born in the U.K.|His sister was not.",
        "They flew to Washington, D.C.|The flight was late.",
        "She has a Ph.D.|Her thesis was on bees.",
        "We met at 5 p.m.|Nobody else came.",
        "The U.S. Senate met at 9 a.m. on Monday.|It voted.",
        "The U.N. Security Council agreed.|The U.S. Army left.",
        "It shut at 6 p.m. EDT and opened at 9 a.m. Saturday.|Orton Corp. CFO Lee came.",
        "Take vitamin C.|It helps.",
        "They picked option A.|Nobody objected.",
        "The war ended under George V.|His son saw another.",
        "So did I.|We left together.",
        "J. K. Rowling met John F. Kennedy Jr. in town.|Prof. Lee and Dr. Ng came too.",
        "The seller, J. R. Okoro, had none left.|Mr. A. Smith had one.",
        "She works for Acme Inc.|Her brother does not.",
        "Bring pens, paper, etc.|The rest is provided.",
        "See Fig. 3 and Eq. 4 on p. 12.|They agree with No. 5.",
        "He lives on Elm St.|She lives in St. Louis.",
        "Some fruit, e.g. Bramley apples, keeps well.|Other fruit, i.e. Victoria plums, does not.",
        "It opened on Jan. 5 and shut on Sept. 9.|Gen. Ross and Lt. Col. Day came.",
        "The answer was no.|Then he left.",
        "I like art.|My sister likes the sun.|We sat.|It was fun.",
    ],
    "no space": [
        "The pier burned in 1975.<>The council sold the site.",
        "Was it safe?<>Nobody knew.",
        "It fell!<>We ran.",
        "I like my school.<>It has a pool.<>We swim there.",
        "He finished.<>Students cheered.",
        "We like the farm.<>they keep goats.",
        "They use ASP.NET and Node.js at work.|System.Console prints it.",
    ],
    "legal citations": [
        "The panel cited Hale v. Orton Corp., 88 F.3d 412, 415 (9th Cir. 1996), and 28 U.S.C. § 1331.|It denied the motion under Fed. R. Evid. 403.",
        "See Roe v. Dunn, 410 U.S. 113, 93 S. Ct. 705, 35 L. Ed. 2d 147 (1973).|The rule stands.",
        "The claim arises under Cal. Civ. Code § 1714 and N.Y. Gen. Bus. Law § 349.|It fails under Fed. R. Crim. P. 29.",
        "In Park v. Lane Bros. Co., 77 F. Supp. 3d 9 (E.D. Pa. 2015), the court agreed.|So do we.",
        "The Act, Pub. L. No. 104-191, 110 Stat. 1936, applies.|So does 45 C.F.R. § 164.502.",
    ],
    "capitals": [
        "THE ROAD IS SHUT.|DR. PATEL SAID SO.|MRS. COLE AGREED.",
        "WE MET PROF. DAY AT ST. MARY'S.|HE WAS LATE.",
        "He joined NASA.|She joined the BBC.|Both left.",
    ],
    "names with stops": [
        "Open README.MD or data.CSV at docs.python.org first.|They explain it.",
        "Version 2.1.3 costs $4.50 at Amazon.com today.|Write to a.B@example.org for it.",
        "Go to https://example.org/a?B=1.|Then log in.",
        "Save it as Report.Final.docx and use the .NET tool.|It works.",
    ],
    "tokenised": [
        "the pier shut on friday .|dr. jones saw rot in the u.k. pier .|`` it is unsafe , '' she said .|the port -lrb- est. 1850 -rrb- is angry .|will it open ?|yes .",
        'Mr. Day left .|He said , " It is over . "|We stayed .',
        "police said the man , 34 , fled .|he was caught at 3 p.m. on monday .|` i did it , ' he said .",
    ],
    "other scripts": [
        "门开了。<>他走进来！<>你看见了吗？",
        "雨が降った。<>川があふれた。",
        "यह घर है।|वह बड़ा है।",
    ],
    "quotations": [
        '"It is torn.|I want another," she said.|The seller had none.',
        'He said, "Go home."|She went.',
        '"Where is it?" Tom asked.|"Here!" Mary cried.',
        "“We lost.|It hurts.|We will be back,” he said.",
        "It was late (very late).|We left.|(Nobody minded.)|The door shut.",
        "The boys' dog ran.|It's fast.|The girls' cat sat.",
        'She asked, "Why?"|Nobody answered.',
        'The pipe is 5" wide.|It leaks.|The other is 3" wide.',
    ],
    "numbers": [
        "The score was 3.|Then it was 4.|We won.",
        "It rose in 2019.|2020 was worse.|15 shops shut.",
        "It is not over...we go on... and on.|They dug for ore.|Mining was hard.",
        "I waited...|Nothing came.",
        "They shone!|Ramya stared.|Was it gold?|Nah!",
        "What?!|That is absurd!!|Stop.",
    ],
}

CASES = [
    (kind, case.replace("|", " ").replace("<>", ""), re.split(r"\||<>", case))
    for kind, cases in KINDS.items()
    for case in cases
]
