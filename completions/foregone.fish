# Completion of foregone for fish. Where foregone offers no word, file names are completed.
function __foregone_next
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l begun (commandline --current-token --cut-at-cursor)
    $words[1] completion next "$words $begun" 2>/dev/null
end
complete --command foregone --no-files --condition '__foregone_next | string length --quiet' --arguments '(__foregone_next)'
