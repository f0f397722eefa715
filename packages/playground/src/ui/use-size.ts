import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export function useSize(element: RefObject<HTMLElement | null>): { readonly width: number; readonly height: number } {
  const [size, setSize] = useState({ width: 400, height: 400 });
  useLayoutEffect(() => {
    const target = element.current as HTMLElement;
    // The outer size does not depend on scroll bars, which depend on it.
    const observer = new ResizeObserver(() => setSize({ width: target.offsetWidth, height: target.offsetHeight }));
    observer.observe(target, { box: "border-box" });
    return () => observer.disconnect();
  }, []);
  return size;
}
