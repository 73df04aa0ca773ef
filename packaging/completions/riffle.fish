# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_riffle_global_optspecs
    string join \n page= layout= rtl ltr fullscreen no-animation h/help V/version
end

function __fish_riffle_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_riffle_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_riffle_using_subcommand
    set -l cmd (__fish_riffle_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c riffle -n "__fish_riffle_needs_command" -l page -d 'Open at this page, counted from 1' -r
complete -c riffle -n "__fish_riffle_needs_command" -l layout -d 'Two pages at a time, one, a continuous column, or panel by panel' -r -f -a "spread\t''
single\t''
scroll\t''
panels\t''"
complete -c riffle -n "__fish_riffle_needs_command" -l rtl -d 'Read from right to left'
complete -c riffle -n "__fish_riffle_needs_command" -l ltr -d 'Read from left to right'
complete -c riffle -n "__fish_riffle_needs_command" -l fullscreen -d 'Start in full screen'
complete -c riffle -n "__fish_riffle_needs_command" -l no-animation -d 'Turn pages at once, without sparkles'
complete -c riffle -n "__fish_riffle_needs_command" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_needs_command" -s V -l version -d 'Print version'
complete -c riffle -n "__fish_riffle_needs_command" -a "manifest" -d 'Write a book\'s Readium Divina manifest'
complete -c riffle -n "__fish_riffle_needs_command" -a "page" -d 'Write one page as an upright sRGB image'
complete -c riffle -n "__fish_riffle_needs_command" -a "text" -d 'Print a book\'s words, with a form feed between pages'
complete -c riffle -n "__fish_riffle_needs_command" -a "find" -d 'Print the page, its printed number and the context of each place that has these words'
complete -c riffle -n "__fish_riffle_needs_command" -a "panels" -d 'Write each page\'s panels as a Readium Guided Navigation document'
complete -c riffle -n "__fish_riffle_needs_command" -a "check" -d 'Decode every page, and name those that are damaged, changed, missing or new'
complete -c riffle -n "__fish_riffle_needs_command" -a "pack" -d 'Turn a book into a comic archive, a PDF, an EPUB or a flip-book for the web'
complete -c riffle -n "__fish_riffle_needs_command" -a "library" -d 'Keep a library of folders, and list its books'
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -s o -l output -d 'The file to write, instead of standard output' -r -F
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l accept -d 'Accept this page, which changed since its hash was recorded; may be given many times' -r
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l title -d 'Give the book this title' -r
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l author -d 'Give it this author, who may be "Surname, Given"; may be given many times' -r
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l series -d 'Put it in this series' -r
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l number -d 'Give it this number in its series' -r
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l language -d 'Give it this language, such as en or pt-BR' -r
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l force -d 'Replace a file that differs'
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l rehash -d 'Accept every page that changed since its hash was recorded'
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l rtl -d 'Read from right to left'
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -l ltr -d 'Read from left to right'
complete -c riffle -n "__fish_riffle_using_subcommand manifest" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand page" -s o -l output -d 'The .png, .jpg, .webp or .bmp file to write' -r -F
complete -c riffle -n "__fish_riffle_using_subcommand page" -l size -d 'Scale the longer side to this many pixels' -r
complete -c riffle -n "__fish_riffle_using_subcommand page" -l force -d 'Replace a file that differs'
complete -c riffle -n "__fish_riffle_using_subcommand page" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand text" -l language -d 'The language to recognise, such as de or ja, instead of the book\'s' -r
complete -c riffle -n "__fish_riffle_using_subcommand text" -l recognise -d 'First have Tesseract recognise the pages that have no words, and keep what it finds'
complete -c riffle -n "__fish_riffle_using_subcommand text" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand find" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand panels" -s o -l output -d 'The file to write, instead of standard output' -r -F
complete -c riffle -n "__fish_riffle_using_subcommand panels" -l rtl -d 'Read from right to left'
complete -c riffle -n "__fish_riffle_using_subcommand panels" -l ltr -d 'Read from left to right'
complete -c riffle -n "__fish_riffle_using_subcommand panels" -l force -d 'Replace a file that differs'
complete -c riffle -n "__fish_riffle_using_subcommand panels" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand check" -l json -d 'Report as JSON on standard output'
complete -c riffle -n "__fish_riffle_using_subcommand check" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand pack" -s o -l output -d 'The .cbz, .pdf, .epub, .html or .divina file to write, or a folder with a / at its end for a site' -r -F
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l max-size -d 'Make a small copy, whose pages are at most this many pixels on their longer side' -r
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l quality -d 'Make a small copy, in JPEG of this quality from 1 to 100' -r
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l accept -d 'Accept this page, which changed since its hash was recorded; may be given many times' -r
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l title -d 'Give the book this title' -r
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l author -d 'Give it this author, who may be "Surname, Given"; may be given many times' -r
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l series -d 'Put it in this series' -r
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l number -d 'Give it this number in its series' -r
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l language -d 'Give it this language, such as en or pt-BR' -r
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l allow-incomplete -d 'Pack what there is of a damaged book, and name the rest'
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l force -d 'Replace a file that differs'
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l rehash -d 'Accept every page that changed since its hash was recorded'
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l rtl -d 'Read from right to left'
complete -c riffle -n "__fish_riffle_using_subcommand pack" -l ltr -d 'Read from left to right'
complete -c riffle -n "__fish_riffle_using_subcommand pack" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand library; and not __fish_seen_subcommand_from add scan remove import list" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand library; and not __fish_seen_subcommand_from add scan remove import list" -f -a "add" -d 'Add a folder, and index its books'
complete -c riffle -n "__fish_riffle_using_subcommand library; and not __fish_seen_subcommand_from add scan remove import list" -f -a "scan" -d 'Look for new, changed, moved and missing books'
complete -c riffle -n "__fish_riffle_using_subcommand library; and not __fish_seen_subcommand_from add scan remove import list" -f -a "remove" -d 'Take a folder out of the library; its files, places and bookmarks are kept'
complete -c riffle -n "__fish_riffle_using_subcommand library; and not __fish_seen_subcommand_from add scan remove import list" -f -a "import" -d 'Take over read state, places and bookmarks from YACReader or MComix'
complete -c riffle -n "__fish_riffle_using_subcommand library; and not __fish_seen_subcommand_from add scan remove import list" -f -a "list" -d 'List the books, or those that have all of these words'
complete -c riffle -n "__fish_riffle_using_subcommand library; and __fish_seen_subcommand_from add" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand library; and __fish_seen_subcommand_from scan" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand library; and __fish_seen_subcommand_from remove" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand library; and __fish_seen_subcommand_from import" -s h -l help -d 'Print help'
complete -c riffle -n "__fish_riffle_using_subcommand library; and __fish_seen_subcommand_from list" -l json -d 'Print a JSON array'
complete -c riffle -n "__fish_riffle_using_subcommand library; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help'
