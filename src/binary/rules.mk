# Linked statically where the archives are installed: loading two more shared libraries would slow
# every run on a small file by 15%. To link them as shared: COMPRESSION_LIBS='-lzstd -llz4'.
COMPRESSION_LIBS ?= $(call static_or_shared,zstd) $(call static_or_shared,lz4)
LIBS += $(COMPRESSION_LIBS)
