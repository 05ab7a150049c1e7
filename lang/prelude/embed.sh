#!/bin/sh
# Prints the C file that defines what prelude.h declares, given the prelude's files in load order.
set -e

echo '#include "lang/prelude/prelude.h"'
echo 'const PreludeFile prelude_files[] = {'
for file; do
    echo "{\"$file\", \"\""
    od -An -v -to1 "$file" | sed 's/ /\\/g; s/.*/"&"/'
    echo ", $(wc -c <"$file")},"
done
echo '};'
echo "const size_t prelude_file_count = $#;"
