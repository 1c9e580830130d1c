from deskwren.cli import main

main()
