/** Three deliveries of orders as people really send them, and a note that is no data. */
export const MESSY = {
  'orders/orders_2024-01.csv':
    'order_id,customer,email,total,updated_at\n1,Ann,ann@a.example,10.50,2024-01-05 09:00:00\n2,Bob,bob@b.example,20.00,2024-01-06 09:00:00\n3,Cy,,7.25,2024-01-07 09:00:00\n',
  'orders/orders_2024-02.csv':
    '\uFEFFCustomer;Order_ID;email;total;updated_at\r\nBob;2;bob@b.example;25.00;2024-02-01 10:00:00\r\n Dee ;4;dee@d.example;99.90;2024-02-02 10:00:00\r\n',
  'orders/late/orders_2024-03.csv':
    'Orders export\n\norder_id,customer,email,total,updated_at,coupon\n5,Eve,eve@e.example,1.00,2024-03-01 08:00:00,SPRING\n1,Ann,ann@a.example,9.00,2024-01-01 08:00:00,\n',
  'orders/README.txt': 'Exports from the shop.\n',
};

/** Drops files or folders on the page, as the system's file manager would. */
export async function drop(page, ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 700, y: 400, data });
}

export const tab = (within, name) => within.getByRole('tab', { name });
export const field = (within, name) => within.getByLabel(name, { exact: true });
export const textOf = (rows) => rows.join(' ');
