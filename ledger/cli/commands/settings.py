"""`settings`."""

from ledger.cli.context import Context
from ledger.cli.options import command, reads
from projections.party import house_rules


@command("settings", "settings\nsettings massive-damage=true")
@reads
def settings(app: Context, as_json: bool, players: bool) -> None:
    """Show the house rules or, given KEY=VALUE, change them from here on."""
    rules = house_rules(app.campaign(players))
    if as_json:
        return app.screen.json({"settings": app.campaign().state().settings, "rules": rules})
    for rule in rules:
        app.screen.say(f"{rule.name}={rule.value}", "bold")
        ours = (
            f" House value: {rule.default} is our default, not the author's." if rule.house else ""
        )
        app.screen.say(rule.help + ours, indent=4)
    return None
