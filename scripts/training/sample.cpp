// What the build runs the command on, to learn which functions to compile in advance. To remake sample.ll:
// clang-22 -S -emit-llvm -g -O1 -Xclang -disable-llvm-passes -fdebug-compilation-dir=. -fno-ident -fno-discard-value-names sample.cpp

struct Guard {
  ~Guard();
};
struct Pixel {
  float rgba[4];
};
int note(const char *format, ...);

inline int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

void blend(Pixel *__restrict out, const Pixel &a, const Pixel &b) {
  out->rgba[0] = a.rgba[0] * 0.5f + b.rgba[1];
  out->rgba[1] = a.rgba[1] * 0.5f + b.rgba[0];
  out->rgba[2] = a.rgba[2] * 0.5f - b.rgba[3];
  out->rgba[3] = a.rgba[3] * 0.5f - b.rgba[2];
}

long score(const unsigned char *bytes, int count) {
  Guard guard;
  long total = bytes[0] + bytes[1] + bytes[2] + bytes[3];
  for (int i = 0; i < count && total != 0; i++) {
    switch (bytes[i] & 3) {
    case 0: total += clamp(bytes[i] << 2, 1, 99); break;
    case 1: note("%ld\n", total / 8);
    }
  }
  return total;
}
