// Encodes small images as PNG and JPEG, decodes each in every way, and prints all the decoded bytes.

#include <stdio.h>
#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
// The plain loops are the ones to vectorize.
#define STBI_NO_SIMD
#include <stb/stb_image.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

enum { HEIGHT = 19, MAX_WIDTH = 150 };

static unsigned char pixels[MAX_WIDTH * HEIGHT * 4], file[1 << 16];
static int length;

static void append(void *context, void *data, int size) {
  memcpy(file + length, data, size);
  length += size;
}

static void print(const char *format, int variant, int width, int channels, void *image, int bytes) {
  if (image == NULL) exit(1);
  printf("%s %d, %d wide, %d channels, %d bytes: ", format, variant, width, channels, bytes);
  for (int i = 0; i < bytes; i++) printf("%02x", ((unsigned char *)image)[i]);
  printf("\n");
  stbi_image_free(image);
}

static void decode(const char *format, int variant) {
  int width, height, channels;
  for (int wanted = 1; wanted <= 4; wanted++) {
    stbi_set_flip_vertically_on_load(wanted == 2);
    void *image = stbi_load_from_memory(file, length, &width, &height, &channels, wanted);
    print(format, variant, width, channels, image, width * height * wanted);
  }
  void *deep = stbi_load_16_from_memory(file, length, &width, &height, &channels, 3);
  print(format, variant, width, channels, deep, width * height * 6);
  length = 0;
}

int main(void) {
  static const int widths[] = {5, 37, MAX_WIDTH};
  unsigned noise = 1;
  for (int i = 0; i < sizeof pixels; i++) {
    noise = noise * 1103515245 + 12345;
    pixels[i] = i / 3 + (i % 7 == 0 ? noise >> 24 : noise >> 29);
  }
  for (int i = 0; i < 3; i++) {
    for (int channels = 1; channels <= 4; channels++) {
      for (int filter = 0; filter < 5; filter++) {
        stbi_write_force_png_filter = filter;
        stbi_write_png_to_func(append, NULL, widths[i], HEIGHT, channels, pixels, 0);
        decode("png", filter);
      }
      // Up to a quality of 90 the colours are subsampled.
      for (int quality = 60; quality <= 95; quality += 35) {
        stbi_write_jpg_to_func(append, NULL, widths[i], HEIGHT, channels, pixels, quality);
        decode("jpeg", quality);
      }
    }
  }
  return 0;
}
