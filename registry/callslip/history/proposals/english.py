"""The cues of English. They see one sentence, with apostrophes left out and quotations blanked."""

from callslip.history.proposals.cues import (
    CORRECTION,
    DECISION,
    FACT,
    FAIR,
    PREFERENCE,
    REQUEST,
    SLIGHT,
    STRONG,
    TASK,
    WEAK,
    Language,
    cue,
    phrases,
)

_FILLER = """(?:please|pls|and|but|so|also|just|then|oh|ok|okay|yes|yeah|no|nope|btw|actually|again|well
    |hey|seriously|look|ugh|fyi|by the way|one more thing|thanks|great|good|(?:can|could|would|will) you)"""
_START = rf"^(?:{_FILLER}\b[ ,:!-]*){{0,4}}"
_CLAUSE = rf"(?:^|[,;:—–] ?| - | and | but | so )(?:{_FILLER}\b[ ,]*){{0,3}}"
_POINTED = r"(?:it|its|this|that|these|those|them|here|there)\b"
_GENERAL = rf"(?!{_POINTED}|(?:the|a|an|my|your|both|option|how|what|where|you)\b)"
_PLURAL = (
    rf"(?!(?:i|we|he|she|they|lets|users)\b)(?:{_GENERAL}(?!which|with)[\w./-]+ ){{0,2}}?[\w./-]*[^\Wsui']s"
)
_REPO = "(?:repo|repository|project|codebase|code base|monorepo|team|company|org|shop)"
_SUBORDINATE = "".join(
    f"(?<!{word} )" for word in ("why", "how", "when", "before", "if", "so", "what", "until")
)
_WE = rf"{_SUBORDINATE}\b(?:we|our team|the team|my team|everyone(?: here| on the team)?)"
_REASON = r"""\b(?:because|since|cause|cuz|due to|so that|so we|given that|the reason|thats why|otherwise
    |as (?:the|it|its|we|they|our|that)|to (?:avoid|keep|save|reduce|cut)|for \w+ reasons)\b"""
_CHOICE = """(?:decided|chose|chosen|picked|opted|settled on|went with|agreed|standardi[sz](?:ed|ing) on
    |ruled out|rejected|adopted|ditched|abandoned|(?:going|sticking|staying) (?:with|on)|landed on
    |(?:switch|mov|migrat)(?:ed|ing) (?:away |over |back )?(?:from|to|off)|dropp(?:ed|ing))(?! nothing
    | the (?:file|table|column))"""
_WORK = """(?:add|fix|create|implement|build|make(?! sure| it a| a (?:note|habit))|update|change|rename
    |remove|delete|refactor|move|convert|rewrite|replace|translate|summari[sz]e|explain|show|find|look
    |see|debug|investigate|figure|generate|draft|list|review|revert|undo|try|retry|help|set up|switch
    |extract|migrate|check|give me (?:a|an|the)|tell me|write (?:me|a|an|the|some|up|tests? for
    |\\w+ tests? for)|port|bump|i (?:need|want|would like) (?:a|an|to|help|some)|id like (?:a|an|to))"""
_STYLE = """(?:use|write|keep|put|name|prefix|pin|wrap|format|indent|log|store|sign|squash|follow
    |stick to|ask|answer|reply|respond|be|favou?r|default to|treat|group|sort|document|mark|tag|include
    |validate|return)"""

_FOR = (
    # Requests to remember
    cue(
        STRONG,
        rf"""{_CLAUSE}(?:(?:i (?:want|need)|id like) you to )?(?:remember|memori[sz]e|(?:dont
        |never) forget)(?:[,:]| -| (?!to\b|this \w|nothing|when\b|how\b|what\b|where\b|why\b|me\b
        |the (?:last|time)\b))|\b(?:keep|bear) (?:this |that |it )?in mind|\bfor (?:future
        |later) (?:reference|sessions|work)|\bnote (?:for (?:later|the future|next time)|to self)
        |\bmake a (?:mental )?note|\bfor the record|\b(?:save|add|commit|put|store) (?:this|that
        |it) (?:to|in|as) (?:your |a )?(?:memory|notes)|\b(?:write|note|jot) (?:this|that) down
        |\bworth (?:remembering|noting)|\b(?:thing|something) to remember|\bremember (?:this|that
        |the following)(?: for (?:later|next time|the future|\w+ sessions))?\W*(?:$|:)|\b(?:something
        |one thing) (?:you should know|i care about)""",
        REQUEST,
    ),
    cue(WEAK, rf"{_CLAUSE}(?:remember|dont forget) to\b", REQUEST, "feedback"),
    cue(
        SLIGHT, r"^(?:fyi|heads up|psa|reminder|important|note|context|just so you know|so you know)\b", FACT
    ),
    # Standing instructions
    cue(
        STRONG,
        rf"""\bfrom (?:now|here|today|this point) (?:on|onwards?|forward)|\b(?:going|moving) forwards?\b
        |\bhenceforth|\bin (?:the )?future\b(?!,? (?:we|i|it|this) (?:might|may|could|will|can))
        |\bever again\b|{_CLAUSE}(?:for )?next time\b(?! (?:it|this|that|i)\b)|\bgoes for (?:every|all
        |any)|\b(?:like (?:that|this)|(?:that|this) way) (?:every time|always)
        |\bas a (?:general )?(?:rule|habit|policy)|\brule of thumb|\bat all times|\b(?:general|golden
        |house|ground|standing|hard|new|team) (?:rule|instruction|policy)s?(?:[:,]| is| here)
        |\bunder no circumstances|\bmake it a (?:habit|rule)|\bno exceptions|^rule:|\bin (?:all
        |any) future|\b(?:every|all|any of|all of) (?:my|our) (?:projects|repos|sessions|conversations)""",
        PREFERENCE,
        "feedback",
    ),
    cue(
        FAIR,
        rf"""{_CLAUSE}(?:(?:(?:make|be) sure (?:to|you)|(?:i (?:want|need)|id like) you to|try to|lets
        |(?:you|we) (?:should|must|need to|have to|are to)) )?(?:always|never(?:,? ever)?(?! mind| seen
        | heard| had| got)|(?:dont|do not) ever)\b(?! (?:\w+(?:[^su]s|[^e]ed)|the)\b)|\byou(?:re
        | are) not allowed|\byou (?:must not|mustnt|may not)|\bi expect (?:every|all|each)|\bwhe(?:ne
        |re)ver possible|\bwhere possible|{_CLAUSE}(?:when|if) i say|{_CLAUSE}if (?:youre
        |you are) (?:ever )?(?:unsure|not sure|in doubt)|{_CLAUSE}(?:prefer|favou?r)\b|\b(?:unless
        |until) i (?:explicitly |specifically )?(?:ask|say|tell)|\bwithout (?:asking|checking with
        |telling|my (?:ok|approval|permission))|, always\W*$|\b(?:ask|check with|confirm with|tell
        |warn) me (?:first|before)|{_CLAUSE}ask (?:first|before)|\b(?:whenever|any ?time|every ?time
        |each time) (?:you|we)\b|\bkeep doing\b|{_CLAUSE}default to\b|\b(?:is
        |are) (?:strictly )?(?:off[- ]limits|forbidden|banned|prohibited|mandatory|frozen|a hard no)""",
        PREFERENCE,
        "feedback",
    ),
    cue(
        WEAK,
        rf"""{_CLAUSE}(?:when|before|after|if|while) (?:you(?:re)? (?!done|finish|get|have|can|want|need
        |could)\w+|\w+ing\b|in doubt|i (?:say|ask))[^,]*,|\b(?:before|when|after) (?:(?:every|each) \w+
        |(?:you )?(?:commit|push|merg|releas|deploy)\w*(?! (?:it|this|that))|(?:writing|adding|opening) )
        |{_CLAUSE}(?:whenever(?! a )|by default|generally|for (?:any|every|all) [\w ]+,)|\bin general\b
        |\b(?:every|each) (?:response|answer|reply)|\b(?:your (?:answers|responses|replies|explanations
        |summaries|commits|prs)|commit messages)\b""",
        PREFERENCE,
        "feedback",
    ),
    cue(
        WEAK,
        rf"""{_CLAUSE}(?:(?:dont|do not|i dont want you to) (?!worry|bother|know|think|see|understand
        |care|get)\w+ (?:{_GENERAL}|the word )|avoid {_GENERAL}|no (?!changes|worries|thanks|problems
        |errors){_PLURAL}\b|only (?:ever )?use |i (?:want|need|expect) you to (?:answer|reply|respond|ask
        |be)\b)|{_START}no {_GENERAL}[\w.]+ in """,
        PREFERENCE,
        "feedback",
    ),
    # Corrections
    cue(
        STRONG,
        r"""\bi(?:ve| have)? (?:already |just )?(?:told|asked) you (?!to (?:fix|add|make|change))
        |\bhow many times|\bi keep (?:telling you|saying (?:this|it)|having to)|\bfor the (?:last|\w+th
        |third|second) time|\b(?:like|as) i(?:ve)? (?:said|mentioned) (?:before|last time|earlier)
        |\b(?:second|third|\w+th) time you|\byou (?:keep|always|constantly) (?!it\b|the\b|know|going)\w+
        |\bnot (?:how|the way) we\b|\bdont do (?:that|this) again""",
        CORRECTION,
        "feedback",
    ),
    cue(
        FAIR,
        rf"""{_CLAUSE}(?:(?:stop|quit) (?!(?:every|any|some)thing|running the|working on)\w+ing\b
        |no more\b|enough with\b)""",
        CORRECTION,
        "feedback",
    ),
    # The person
    cue(
        FAIR,
        rf"""\bi(?:d| would)? (?:\w+ly |much |always |do |just )?(?:prefer|rather)\b(?! not go
        | the (?:first|second|\w+ one)| option| {_POINTED}(?! (?:when|if)))|\bmy (?:\w+ )?(?:preference\b
        |preferred|pet peeve)|\bi find {_GENERAL}.{{3,50}}(?:annoying|unreadable|confusing|distracting
        |easier|clearer|harder)|\bi (?:\w+ly |just )?(?:dont |do not )?(?:like|hate|dislike|cant stand
        |despise|appreciate) (?:{_GENERAL}|it when|my )|\bim not (?:a (?:big |huge )?fan|keen)
        |\bim a (?:big |huge )?fan|\bi (?:always|never|usually|normally|generally|typically|tend to
        |mostly|only ever) (?!forget|get|got|have trouble|thought|said|knew|saw|\w+ed\b)|\b(?:annoys
        |bugs) me|\bdrives? me (?:nuts|crazy|mad)|\bi (?:dont|do not|never) want (?:to see|any)
        |^personally\b""",
        PREFERENCE,
        "user",
    ),
    cue(
        FAIR,
        rf"""\b(?:im|i am|i work as) (?:a|an|the) (?:[\w-]+ ){{0,3}}(?:engineer|developer|dev|scientist
        |designer|analyst|student|researcher|manager|lead|architect|beginner|novice|newbie|maintainer
        |founder|sre|cto|pm|programmer|person|learner|speaker|user)\b|\b(?:im|i am) (?:\w+ )?(?:new to
        |based in|colou?r.?blind|dyslexic|(?:un)?familiar with|comfortable (?:with|in)|experienced
        |still learning|left.handed)|\bcall me\b|\bmy (?:name|time ?zone|background|native language
        |first language|editor|shell|role|pronouns) (?:is|are)|\bive (?:been \w+ing
        |\w+) .{{0,40}}for (?:\w+ ){{1,2}}years|\byears of (?:\w+ )?experience|\bi (?:use|work (?:mostly
        |mainly|on|in|from|with)|develop on|come from) (?:a |an )?{_GENERAL}|\bmy first language|\b(?:im
        |i am) on (?:a |an )?(?:mac|windows|linux|ubuntu|arch|nixos|fedora|debian|wsl|m\d)""",
        FACT,
        "user",
    ),
    # Decisions
    cue(
        FAIR,
        rf"{_WE}(?:ve|re| have| are| has)? (?:\w+ly |all )?{_CHOICE}\b|^(?:\w+ )?decision:",
        DECISION,
        "project",
    ),
    cue(
        FAIR,
        rf"""\bthe reason (?:we|why we|for)\b|\bthats why we\b|\bthe decision (?:is|was)\b
        |^(?=.*{_REASON}).*?(?:(?:\bi(?:ve|m)? |^){_CHOICE}|\b(?:lets|well|we will|we should) (?:go with
        |stick (?:with|to)|use|keep|stay|standardi[sz]e|adopt|drop|not use)|\bwe(?:re)? (?:cant|cannot
        |wont|have to|keeping|using|not \w+ing|pin|keep|store|run|avoid|need to (?:keep|stay|support)))\b""",
        DECISION,
        "project",
    ),
    cue(
        WEAK,
        r"\b(?:lets|well) (?:stick (?:with|to)|standardi[sz]e)\b|\bon purpose|\bdeliberate|\bintentional",
        DECISION,
        "project",
    ),
    # How things are done here
    cue(
        FAIR,
        rf"""{_WE} (?:(?:always|never|only|usually|generally|no longer|prefer|require)s?\b(?! (?:get|got
        |see|saw|need|have))|(?:dont|do not|doesnt) (?!forget|need|have|know|see|get|want to|care
        |seem)\w+|(?:now |still )?(?:use|follow|deploy|ship|release|target|support|squash|rebase|write
        |name|pin|track|store|indent|version|host|avoid|call|keep|run|put|treat|format)s? (?!the\b
        |{_POINTED}|into|\w+ing\b))|\b(?:our|the|team|house|company|project) (?:\w+ )?(?:convention
        |policy|rule|standard|(?:coding|code) style|practice|norm)s? (?:here )?(?:is|are|says?
        |requires?)\b|\b(?:thats|its|is) (?:our|team|company|the house) (?:\w+ )?(?:convention|policy
        |rule|style|standard)|\bby convention|^convention:|\bhow we (?:do|run|\w+ \w+ here)|\b(?:nobody
        |no one) (?:should|may|is allowed)|\b(?:code|merge|release|deploy|feature) freeze|\b(?:this|our
        |the) {_REPO} (?:only |always |never )?(?:uses|follows|targets|requires|supports|is on)""",
        FACT,
        "project",
    ),
    cue(
        WEAK,
        rf"""{_START}(?:in|for|on|across) (?:this|our) {_REPO}\b|\baround here\b|{_CLAUSE}(?:all|every
        |each|any|anything|everything) (?:[\w./-]+ ){{0,5}}?(?:must|should|needs?|ha(?:s|ve) to|go(?:es)?
        |gets?|requires?|lives?|belongs?|(?:is|are) (?:stored|written|kept|in|done))\b
        |{_CLAUSE}{_PLURAL} (?:here )?(?:must|should|go|come from|live|belong|(?:need|have) to|use|follow
        |start with|stay|only (?:happen|go)|happen|(?:are|get) (?:always|never|only|stored|written|named
        |cut|squashed|branched|prefixed|handled|managed|deployed|generated|reviewed|done|built))\b
        |\b(?:must|should) (?:always|never)\b|\bmust not\b|\b(?:prod|production|staging|ci) (?:is on|runs
        |uses|shares|has no|only)|\bour (?:customers|users|clients) (?:are|use|run)|\b(?:must|has to
        |have to|needs to) (?:stay|remain|keep \w+ing)|\bevery (?:\w+ )?(?:\w+day|night|week|month
        |quarter|sprint)\b|\b(?:on|to) (?:mon|tues|wednes|thurs|fri)days|\b(?:owns|is (?:owned
        |maintained) by|is responsible for|is in charge of|signs? off on)\b
        |\bour (?:[\w-]+ ){{1,3}}(?:runs? on|requires?|only|(?:is|are) (?:always|hosted|pinned|called
        |named))""",
        FACT,
        "project",
    ),
    cue(
        WEAK,
        r"""\b(?:(?:are|is) (?:tracked|documented|kept|filed|triaged|logged|published)|lives?
        |can be found) (?:in|at|on|under)\b|\b(?:dashboard|runbook|wiki|docs|documentation|board|spec
        |roadmap|design|contract)s?\b.{0,40}\b(?:is|are|theyre|its) (?:all )?(?:at|in|on|under)\b
        |\bsource of truth|\b(?:is|are|go|goes) (?:all )?(?:in|on|to) (?:the |our )?(?:notion|confluence
        |jira|linear|figma|slack|#\w|1password|vault|google drive|sentry|datadog|grafana)""",
        FACT,
        "reference",
    ),
    cue(SLIGHT, rf"\b(?:in|for|across) (?:this|our) {_REPO}\b|\banymore\b|\b(?:for|in) (?:all|every|any)\b"),
    cue(SLIGHT, r"\b(?:always|never)\b"),
    cue(SLIGHT, rf"{_CLAUSE}{_STYLE} {_GENERAL}", PREFERENCE, "feedback"),
    cue(SLIGHT, r", (?:not|never) \w|\b(?:rather than|instead of)\b", PREFERENCE, "feedback"),
    cue(
        SLIGHT,
        rf"""\b(?:for|in|on) (?!all|every){_PLURAL}(?: please)?(?:[,.!]|$)|\b(?:everywhere|throughout
        |consistently|over \w+\W*$)|\bhere, not\b""",
    ),
    cue(SLIGHT, r"\bso (?:[\w.-]+ ){1,3}(?:cant|cannot|isnt available|wont work|must|needs?)\b", FACT),
)

_AGAINST = (
    cue(
        -6,
        rf"""{_START}(?:why|what|whats|how(?! many times)|where|which|who|(?:is|are|was|does|did|should
        |shall) (?:it|we|i|you|this|that|there|the)|do (?:we|you|i)|(?:can|could|would) (?:we|i|it))\b
        |^(?!.*\b(?:you (?:please )?(?:stop|always|never|remember|not)|how many times|from now on
        |going forward|in (?:the )?future|ok\?|okay\?)).*\?\W*$""",
        TASK,
    ),
    cue(
        -4,
        r"""\b(?:for|right|just) now\b|\bthis (?:time|once)\b(?!,? but)|\bfor the (?:moment|time being)
        |\byet\b|\btemporar|(?<!from )\b(?:today|tonight|tomorrow)\b|\buntil i(?:ve|m)?\b(?! ask| say
        | tell)|\bat the moment|\b(?:in|for|on|of) this (?:one|case|pr|task|ticket|commit|change|session
        |run|step|branch|demo|script)\b""",
    ),
    cue(
        -3,
        r"""\b(?:maybe|perhaps|might|(?<!re )not sure|i wonder|i guess|i suspect|whether|at some point
        |someday|what if|(?:havent|not|never) decided|considering|thinking (?:of|about)|probably|seems?
        |apparently)\b""",
    ),
    cue(
        -5,
        r"""(?<!\bi )(?<!\byou )(?<!\bwe )(?<!policy )(?<!rule )\b(?:says?|said|(?<=comment )saying
        |claims?|wrote|suggest(?:s|ed)|recommends?|insists?)\b(?! so| otherwise)|\baccording to
        |\bi (?:cant|dont|do not|cannot) (?:remember|recall)""",
    ),
    cue(
        -2,
        rf"""{_START}(?:now |i (?:want|need) you to |id like you to )?{_WORK}\b|\b(?:help (?:me|us)
        |(?:and|so) (?:i )?(?:need|want) to)\b""",
        TASK,
    ),
    cue(
        -1,
        r"""\b(?:this|that|these|those) (?!(?:repo|repository|project|codebase|team|is|was|we|i|you|the
        |our|all|way|just|restate)\b)(?:\w+ )?(?:function|method|file|line|class|test|variable|component
        |loop|query|one|call|bug|error|page|button|endpoint|block|part|code|module|script|field|value
        |table)s?\b|\bline \d|\byou just|\b(?:above|below|attached)\b|^(?!.*\b(?:we|our)\b).*\b(?:here
        |there|instead)\W*$|\b(?:a|an) \w+ here\b|\boption [a-d1-4]\b""",
    ),
    cue(
        -2,
        rf"""{_START}(?:the|this|that|it|my) (?:[\w.()-]+ ){{0,3}}?(?:should|(?:is |are )?(?:always
        |never))\b|\b(?:when|whenever|if|every time) (?:the |a )?(?:user|i (?:click|run|open|try|press))
        |\bnever (?:gets?|seems?)\b|\btests should pass|\bshould be able|\bin the new\b|\blet me\b
        |\b(?:always|never) (?:\w+ )?(?:fails?|crashe?s?|hangs?|times? out|get (?:a|an|logged))\b""",
    ),
)

ENGLISH = Language(
    cues=(*_FOR, *_AGAINST),
    opener=phrases(
        r"""^(?:(?:(?:please|pls|and|but|so|also|oh|ok|okay|btw|fyi|actually|by the way|ugh|hey
        |personally)\b|(?:no|nope|yes|yeah|wrong|again|well|look|thanks|great|good|seriously|note
        |important|reminder|decision|rule|rule of thumb|heads up|one more thing|for the record
        |just so you know|for future reference|note for \w+|note to self|as a rule
        |save this[\w ]{0,25})(?= ?[,:!—–-])|(?:can|could|would) you(?= (?:please )?(?:stop|always|never
        |remember))|(?:i want|i need|i.d like) you to|(?:remember|don.?t forget|(?:keep|bear) in mind
        |make a note)(?: (?:that|to|this(?= ?[:,—-])))?\b|from (?:now|here) on(?: out)?|(?:going
        |moving) forward|in (?:the )?future(?: though)?|next time|i(?:.ve
        | have)? (?:already )?told you(?: \w+ times| before| already)?(?: now)?(?: that| to)?
        |how many times do i have to (?:say (?:it|this)|tell you)(?: that| to)?)[ ,:;!—–-]*)+"""
    ),
    rebuke=phrases(r"^(?:no|not|nope|wrong|ugh|again|stop|actually|thats (?:not|wrong))\b[,.!: ]"),
    reason=phrases(_REASON),
    sequel=phrases(r"^(?:because|otherwise|instead|it|its|they|theyre|that|thats|use|we (?:got|had|were))\b"),
)
