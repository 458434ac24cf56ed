"""Classes of English words. What is learnt of a class carries over to its rare members."""

_ABBREVIATIONS = {
    "title": "adm atty brig capt cmdr col cpl det dr drs fr gen gov hon insp lt maj messrs mlle "
    "mme mr mrs ms mt mx pres prof pvt rep reps rev sen sens sgt supt",
    "link": "cf e.g eg i.e ie viz vs",
    "numbered": "apr approx art aug ca ch chap chs dec eq eqn eqs est ex ext feb fig figs jan jul "
    "jun mar no nos nov oct op para pg pop pp pt ref refs rs sec sect sep sept tab tel ver vol "
    "vols",
    "time": "a.m p.m",
    "name": "bros co corp esq inc jr ltd sr",
    "short form": "al apt assn assoc asst ave avg blvd cu dept div doz ed eds "
    "esp etc excl fl fri ft govt hr hrs ibid incl intl lb lbs ln max mfg min mins "
    "misc mon natl oz pl qt rd resp sp spp sq tbsp temp thu thurs trans tsp tue tues univ "
    "var wk yd yr yrs",
    "saint": "st ste",
    "unit": "gal in sat sun wed",
    # Courts, reporters, codes, journals and states, which are cited in runs: Fed. R. Civ. P.
    "cited": "acad admin ala am amend ann app ariz ark bankr biol bus cal calif chem cir civ cl "
    "colo comm comp cong conn cons const crim ct del dist econ educ eng envtl evid exec fam fed "
    "fla ga ill ind ins inst int'l kan ky la lab mass md med mich minn miss mo mont nat nat'l neb "
    "nev okla ore pa pen penn phys proc prod pub reg regs res sci serv servs sess soc stat sup "
    "super supp sys tenn tex transp util va veh vt wash wis wyo",
}
KINDS = {word: kind for kind, words in _ABBREVIATIONS.items() for word in words.split()}
# As capitals these are initials.
KINDS_IN_LOWER_CASE = {"v": "link", "p": "numbered", "c": "numbered"}

# After one of these, a letter is a name in itself, and no initial.
LABELS = frozenset(
    "an annex answer appendix axis block building category choice class column exhibit figure gate "
    "grade group hepatitis item letter level line model option panel part phase plan platform "
    "point room row schedule section series side size table team terminal type unit variable "
    "version vitamin war wing zone".split()
)
CAPTIONS = frozenset({"figure", "listing", "step", "table"})
SUBJECTS = frozenset(
    "but he her his however i it its my nobody our she the their there these they this we "
    "you".split()
)
# After a stop without a space, these end an address or a file's name.
ENDINGS = frozenset("a am an as at be by do go in is it me my no one so to us".split())
SPEECH_VERBS = frozenset(
    "answered ask asked asks begged called cried cries demanded exclaimed gasped inquired "
    "laughed murmured muttered repeated replied replies roared said say says screamed shouted "
    "shouts snapped whispered whispers wondered yelled yells".split()
)
