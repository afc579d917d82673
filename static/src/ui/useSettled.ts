import { useEffect, useState } from "react";

/** The value, once it has stopped changing. */
export function useSettled<T>(value: T, milliseconds = 250) {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}
