from texgui.cli import main

main()
