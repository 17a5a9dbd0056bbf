# Becomes the command in the arguments, and has it stopped when standard input closes. The app holds
# the other end of that pipe, so this works even when the app is killed outright.
umask 077 # The files hold password hashes, and the folder may be an open one.
exec 3<&0
(read -r _ <&3; kill "$$") >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-
