# The libraries that libpartita links. The installed package includes this file too.
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
