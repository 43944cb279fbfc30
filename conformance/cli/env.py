"""scattercheck env"""

from argparse import ArgumentParser, Namespace

from scattercheck.cli.table import print_table
from scattercheck.environments import environments, home, unfinished
from scattercheck.errors import UsageError


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("list", help="show each environment, its size and its interpreter (the default)")
    remove = actions.add_parser("remove", help="delete environments; a run that needs one builds it again")
    remove.add_argument("specs", nargs="*", metavar="SPEC", help="NAME==VERSION, or NAME for all of its versions")
    remove.add_argument("--all", action="store_true", help="every environment")


def main(args: Namespace) -> int:
    built = environments()
    if args.action == "remove":
        built = list(dict.fromkeys(built + unfinished()))
        if bool(args.specs) == args.all:
            raise UsageError("Name the environments to remove, as in torch==2.4.1, or else give --all.")
        for spec in args.specs:
            if not any(spec in (each.spec, each.framework) for each in built):
                there = ", ".join(each.spec for each in built) or "none"
                raise UsageError(f"There is no environment for {spec!r}. Those in {home()} are: {there}.")
        for each in built:
            if args.all or each.spec in args.specs or each.framework in args.specs:
                each.remove()
                print(f"Removed {each.spec}")
    elif built:
        rows = [(each.spec, f"{each.size() / 1e9:.1f} GB", str(each.python)) for each in built]
        print_table(("Target", "Size", "Interpreter"), rows)
    else:
        print(f"There are no managed environments in {home()}.")
    return 0
