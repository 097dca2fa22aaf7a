# Run by CPack on the staged files: gives the documents the names that Debian's policy asks for.

set(folder ${CPACK_TEMPORARY_DIRECTORY}/usr/share/doc/devs-studio)
file(RENAME ${folder}/CHANGELOG.md ${folder}/changelog)
execute_process(COMMAND gzip -9n ${folder}/changelog COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE ${folder}/LICENSE)
file(WRITE ${folder}/copyright "Copyright 2026 the DEVS Studio developers.

DEVS Studio is free software under the GNU General Public License, version 3 or
later. Debian has its text in /usr/share/common-licenses/GPL-3.
")
