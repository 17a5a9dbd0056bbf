# Becomes the command in the arguments, and has it stopped when standard input closes. The app holds
# the other end of that pipe, so this works even when the app is killed outright.
exec 3<&0
(read -r _ <&3; kill "$$") >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-
