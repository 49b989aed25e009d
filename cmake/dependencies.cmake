# The packages that libpartita links. The installed package finds them too.
set(PARTITA_DEPENDENCIES fmt TBB hwy draco embree FastFloat meshoptimizer nlohmann_json PNG utf8cpp ZLIB)
