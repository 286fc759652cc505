"""Random lines for each game, in the words that a table would type. Many are refused."""

import re

SECRET = "Zzyzx"
WORDS = {
    "who": "Ana Bo Cy",
    "n": "1 1 2 3",
    "big": "1 3 6 9 15",
    "clock": f"Tide Fuse {SECRET}",
    "open": "Tide Fuse",
    "thing": "rope torch",
    "trait": "agility strength",
    "track": "hp hp stress armor",
    "target": "Ana Bo Cy Rat1 Rat2",
    "foe": "Rat1 Rat2",
    "period": "rest long-rest session",
    "card": "A B C D E F",
    "kind": "manual standard progress progress consequence long-term",
    "ability": "physical mental social magical",
    "resource": "stamina mana momentum",
    "limb": "eyes ears left-arm guts",
    "hand": "K,9 A,K 10,5,9 8,8",
}
SHARED = f"""
    session start | session end | note words | note {SECRET} --secret | dice 2d6+1 [--by <who>]
    dice d20 --secret --note {SECRET} | countdown tick <clock> <n> | countdown remove <clock>
    countdown set <clock> <n> | countdown pause <clock> | countdown resume <clock>
    countdown add <open> <n> [--loop] | countdown add {SECRET} 1d4+1 --secret [--loop]
    set <who> --name <who> | cut otter | reseal
"""
GAMES = {
    "daggerheart": (
        "add <who> --hp 3 --stress 2 --armor 2 --thresholds 4/8 --evasion 9 -x Sly=2",
        f"""
        roll <who> <trait> [--vs 12] [--adv] [--dis] [-x sly] [--helper <who>] [--reaction]
        roll <who> --vs 12 --for <clock> | roll <who> 14f --vs 13 | roll <who> --vs <foe>
        roll <who> 3,4 [--as hope] | roll <who> --hope-die d20 --bonus d6 | reroll both
        reroll hope | damage <target> <big> [--armor] [--resist] [--direct]
        damage <target> 2d4 [--crit] | mark <target> <track> <n> | clear <target> <track> <n>
        armor <who> | attack <who> [--by <foe>] | gain <who> hope <n> | spend <who> hope <n>
        lose <who> hope | gain fear <big> | spend fear | gain <who> bags <big>
        spend <who> gold <big> | count <who> <thing> +<n> | count <who> <thing> -1 | rest short
        rest long | rest finish | rest finish [--tick <clock>] | rest interrupt
        move <who> tend [--on <who>] [--long] | move <who> clear-stress [--extra]
        move <who> repair | move <who> prepare [--with <who>] | move <who> project <clock> [--vs 10]
        death <who> avoid | death <who> risk | death <who> split [--hp <n>] | death <who> spare
        death <who> blaze | scar <who> add | scar <who> heal | retire <who> | resurrect <who>
        away <who> | back <who> | level-up <who> [--hp +1]
        set <who> --hp <n> [--stress <n>] [--unarmored]
        sync <who> hp=<n> [hope=<n>] [state=active] | sync fear=<n> short-rests=<n>
        sync <foe> hp=<n> | feature add <who> <thing> --per <period> | use <who> <thing>
        feature remove <who> <thing> | effect add <target> <thing> [--until <period>]
        effect end <target> <thing> | session refresh | effect add <foe> {SECRET} --until rest
        card add <who> <card> --recall 1 | card vault <who> <card> | card swap <who> <card> [<card>]
        card remove <who> <card> | experience remove <who> sly | tag-team <who> <who> | keep <who>
        group <who> | call-off | foe clear | foe remove <foe>
        foe add Rat --count 2 --hp 3 --stress 1 --thresholds 4/8 --difficulty 11 [--note {SECRET}]
        countdown add <open> <big> --kind <kind> [--loop --grow -1]
        countdown add {SECRET} <big> --kind <kind> --secret
        """,
    ),
    "fallen-empire": (
        "add <who> --physical 2 --magical 0 --coins 3 --path enchant",
        f"""
        roll <who> <ability> [--bonus <n>] [--outcome bad] | harm <who> lesser cut | mend <who> cut
        harm <who> moderate sprain | harm <who> severe break | mark <who> stress <big>
        clear <who> burnout | gain <who> coins <n> | spend <who> coins <n>
        set <who> --harm 1/<n>/1 | item add <who> <thing> | item damage <who> <thing>
        item use <who> <thing> | item drop <who> <thing> | downtime start [--no-market] [--upkeep 1]
        downtime end | activity <who> recover [--buy] [--healer]
        activity <who> relax -a social [--buy] | activity <who> meditate | activity <who> train
        activity <who> restock [--item <thing>] | activity <who> work -a <ability>
        activity <who> project -p <clock> -a <ability> [--buy]
        activity <who> acquire --asset market -a social | activity <who> acquire --asset smith --buy
        asset add <thing> [--as healer] | asset remove <thing> | downtime start --rule-out train
        away <who> | back <who> | retire <who> | sync <who> stress=<n> [state=active]
        activity <who> enchant --item <thing> --path enchant | countdown add <open> 6 --needs market
        countdown add {SECRET} 6 --needs market --secret
        """,
    ),
    "freedom-fantasies": (
        "add <who> --hp 8 --stamina 3 --mana 2 --ability fight=2",
        """
        roll <who> [fight] --vs 12 [--adv] [--adv] [--dis] | damage <who> <n> | damage <who> 1d8
        heal <who> <n> | gain <who> <resource> <n> | spend <who> <resource> <n> | gain supplies <n>
        spend tension | mark <who> stress <big> | clear <who> stress <n>
        set <who> --hp <big> --mana <n> | rest short | rest long | rest finish [--for <who>]
        rest finish [--inn] [--without <who>] | rest interrupt [--for <who>]
        rest finish --for all | rest finish --for nobody | rest take <who> | rest pass <who>
        camp <who> | lodge <who> | go-without <who> | away <who> | back <who> | retire <who>
        sync <who> damage=<n> [state=active] | set <who> --player <who>
        """,
    ),
    "jackrealms": (
        "add <who> --item rope",
        """
        action <who> --bet <n> [--stack <clock>] | hit <who> | stand <who>
        stand <who> --payout <n>
        action <who> --bet <n> --cards <hand> --dealer <hand> [--stack <clock>]
        gain <who> effort <n> | spend <who> effort <n> | buy-in <who> <limb> <limb> <limb>
        injure <who> <limb> | item add <who> <thing> | item spend <who> <thing> | downtime start
        downtime end [--stack <clock>] | activity <who> rest --limb <limb>
        activity <who> rest --item <thing> | activity <who> rest --chips
        activity <who> heal --bet <n> [--cards A,K --dealer 9,9]
        activity <who> plan --bet 1 --cards A,K --dealer 9,9
        activity <who> scrounge --bet 2 [--find torch] [--cards A,K --dealer 9,9]
        activity <who> project -p <clock> --bet <n> | apply <who> --limb <who>:<limb>
        apply <who> --give <who> | apply <who> --item <who>:<thing> | apply <who> --stack <clock>
        settings realm=dungeon | countdown add <open> 6 --kind project | downtime end --lapse
        ask <who> why [--answer so] | action <who> sneak --bet 1 | away <who> | back <who>
        retire <who> | sync <who> effort=<n> [eyes=fresh] [state=active]
        """,
    ),
}


def _filled(template, chance):
    chosen = re.sub(r"\[(.*?)\]", lambda part: part[1] * (chance.random() < 0.3), template)
    return re.sub(r"<(\w+)>", lambda slot: chance.choice(WORDS[slot[1]].split()), chosen)


def templates(game):
    return [
        each.strip() for each in re.split(r"[|\n]", GAMES[game][1] + SHARED) if each.strip()
    ] + [GAMES[game][0]]


def opening(game):
    return [GAMES[game][0].replace("<who>", who) for who in ("Ana", "Bo")]


def line(game, chance, owed=()):
    """Often what play is waiting for, or a blow, so that it gets as far as deaths and payouts."""
    wanted = {each.command.split()[1] for each in owed}
    wanted |= {"damage", "armor", "card", "reroll"} if chance.random() < 0.4 else set()
    pressing = [each for each in templates(game) if each.split()[0] in wanted]
    return _filled(
        chance.choice(pressing if pressing and chance.random() < 0.5 else templates(game)), chance
    )
