// How a suspended generator is resumed. jsvm/lower/coroutines/ reads these values too.

export const NEXT = 0;
export const THROW = 1;
export const RETURN = 2;
