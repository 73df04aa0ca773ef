#!/bin/sh
# Compiles Riffle's own code for the tests without optimising across its parts, which would have one edit
# recompile most of them. A Cargo profile can turn that off only for the libraries too.
exec "$@" -C lto=off
