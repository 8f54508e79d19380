from rsttree.cli import main

main()
