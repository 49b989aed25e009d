# The packages that libpartita links. The installed package finds them too. A static oneTBB needs Threads.
set(PARTITA_DEPENDENCIES Threads fmt TBB hwy draco embree FastFloat meshoptimizer nlohmann_json PNG utf8cpp ZLIB)
