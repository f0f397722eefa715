// clang -S -emit-llvm -fno-discard-value-names -Xclang -disable-O0-optnone areas.c

unsigned total(unsigned width, unsigned top, unsigned bottom) { return width * top + width * bottom; }

unsigned itemized(unsigned width, unsigned top, unsigned bottom, unsigned *first, unsigned *second) {
  return (*first = width * top) + (*second = width * bottom);
}
