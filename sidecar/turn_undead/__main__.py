from turn_undead.terminal.cli import main

main()
