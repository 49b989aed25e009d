// TBB's storage for each thread. Include this, never <oneapi/tbb/enumerable_thread_specific.h>.
#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

// That includes windows.h, which defines `near` and `far` as nothing. Other headers, such as zlib's, need the capitals.
#ifdef _WIN32
#undef near
#undef far
#undef NEAR
#undef FAR
#define NEAR
#define FAR
#endif
