// What both examples need: to stop with a reason, and to name places in quake/cistern.map.
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <partita.h>
#include <stdio.h>
#include <stdlib.h>

static inline void expect(bool holds, const char* fault) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n", fault);
  exit(1);
}

static inline void check(PartitaStatus status) { expect(status == PARTITA_OK, partita_last_error()); }

/// From the editor's units, with z up, to the metres with y up that `partita compile` writes.
static inline PartitaVec3 from_map(double x, double y, double z) { return (PartitaVec3){x / 32, z / 32, -y / 32}; }

#endif
